"""What the ride needs from any vehicle."""

from abc import ABC, abstractmethod

from motorig.controls import Controls
from motorig.motion import Motion
from motorig.riders.lean_steering import LeanSteering
from motorig.riders.rider import Rider
from motorig.signals import Signals, xyz
from motorig.world.world import World

# In the order of mr_body_motion, in multibody.h.
BODY_SIGNALS = {
    **xyz("position", "m"),
    **{f"position/{angle}": "rad" for angle in ("roll", "pitch", "yaw")},
    "speed": "m/s",
    **xyz("specific_force", "m/s²"),
    **xyz("angular_rate", "rad/s"),
    **xyz("angular_acceleration", "rad/s²"),
}


class Vehicle(ABC):
    shape = "motorcycle"  # what the view draws
    start_speed = 0.0  # m/s, unless the user chooses

    def __init__(self, world: World, signals: Signals) -> None:
        self.world = world
        self.notes: list[str] = []  # what the user should know of how its files were read
        self.body = signals.declare("vehicle", BODY_SIGNALS)  # `place` and `step` keep this current

    @abstractmethod
    def place(self, distance: float, speed: float) -> None:
        """Start afresh, upright on the centre line at this distance along the road."""

    @abstractmethod
    def step(self, controls: Controls) -> None:
        """Advance by one tick. Raises FaultError if the model diverges."""

    @abstractmethod
    def autopilot(self) -> Rider:
        """A rider that takes this vehicle round its world."""

    def lean_steering(self, assist: float = 0.0) -> LeanSteering | None:
        """Arms that hold a wanted lean with this much assist, if the vehicle is one that leans."""
        return None

    @property
    def fallen(self) -> bool:
        return False

    @property
    def steering(self) -> tuple[float, float]:
        """The angle and rate that the handlebar follows."""
        return 0.0, 0.0

    def share_steering_inertia(self, bar_inertia: float) -> None:  # noqa: B027
        """A real bar is coupled on, and brings this much of the steering's inertia itself."""

    def motion(self, time: float) -> Motion:
        x, y, z, roll, pitch, yaw, speed, *rest = self.body.tolist()
        force, rate, acceleration = tuple(rest[0:3]), tuple(rest[3:6]), tuple(rest[6:9])
        return Motion(time, force, rate, acceleration, (x, y, z), (roll, pitch, yaw), speed=speed)
