"""Motion from a lap timer with no inertial sensors, such as RaceChrono on GPS alone."""

import numpy as np

from motorig.cueing.logs.mounting import slope, smoothed
from motorig.cueing.motion_log import MotionLog
from motorig.signals import Floats
from motorig.units import GRAVITY

SMOOTHING_S = 0.2  # what is differentiated comes from fixes that are 40 ms or more apart
WALKING = 2.0  # m/s; any slower, and the bearing is noise


def satellite_motion(
    speed: Floats, bearing: Floats | None, along: Floats | None, across: Floats | None, upright: bool
) -> MotionLog:
    """`bearing` is unwrapped and clockwise. `along` and `across` are the app's own accelerations, if it gave them."""
    notes, speed = [], smoothed(speed, SMOOTHING_S)
    moving = np.clip(speed / WALKING - 1, 0, 1)
    turning = None if bearing is None else -slope(smoothed(bearing, SMOOTHING_S)) * speed * moving
    if across is None:
        assert turning is not None
        across = turning
    elif turning is None:
        notes.append("It has no bearing to check against, so lateral acceleration is taken as positive to the left.")
    elif across @ turning < 0:
        across = -across
        notes.append("Its lateral acceleration is positive to the right, as the bearing shows.")
    across = smoothed(across, SMOOTHING_S)
    along = slope(speed) if along is None else smoothed(along, SMOOTHING_S / 4)
    yawing, none = moving * across / np.maximum(speed, WALKING), np.zeros(len(speed))

    lean = none if upright else -np.arctan(across / GRAVITY)
    cos, sin = np.cos(lean), np.sin(lean)
    log = MotionLog.of(
        np.column_stack([along, across * cos + GRAVITY * sin, GRAVITY * cos - across * sin]),
        angular_rate=np.column_stack([slope(lean), yawing * sin, yawing * cos]),
        attitude=np.column_stack([lean, none, none]),
        speed=speed,
    )
    rider = "an upright vehicle" if upright else "a motorcycle in balanced turns (for a car, pass --upright)"
    log.notes = [f"It has no inertial sensors, so the motion is that of {rider}, on a level road.", *notes]
    return log
