"""All that cueing may know about what moves the rider. Axes are ISO 8855: x forward, y left, z up."""

from dataclasses import dataclass

from motorig.units import GRAVITY

Vector = tuple[float, float, float]

# A platform's pose from neutral: metres along x, y and z, then radians about them (applied as yaw, pitch, roll).
AXES = ("surge", "sway", "heave", "roll", "pitch", "yaw")
Pose = tuple[float, ...]
NEUTRAL: Pose = (0.0,) * 6


@dataclass(slots=True)
class Motion:
    time: float
    specific_force: Vector = (0.0, 0.0, GRAVITY)  # m/s², in body axes, at `point`
    angular_rate: Vector = (0.0, 0.0, 0.0)  # rad/s, in body axes
    angular_acceleration: Vector = (0.0, 0.0, 0.0)
    position: Vector = (0.0, 0.0, 0.0)  # m, in the world
    attitude: Vector = (0.0, 0.0, 0.0)  # roll, pitch and yaw in the world
    point: Vector = (0.0, 0.0, 0.0)  # m from the rider's head, in body axes
    speed: float = 0.0
    engine_rpm: float = 0.0
    roughness: float = 0.0  # m RMS, of the ground under the wheels
    impact: float = 0.0  # m/s lost in a collision since the last sample
