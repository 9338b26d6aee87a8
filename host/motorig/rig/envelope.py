"""The only way to a platform: keeps every pose within its travel, speed and acceleration."""

import math

from motorig.faults import FaultError
from motorig.motion import NEUTRAL, Pose
from motorig.rig.settings import AxisLimits, PlatformSettings
from motorig.units import CUE_S

MARGIN = 0.99  # of each limit, so that rounding on the wire cannot cross it
PARKING_SPEED_SHARE = 0.2


def _stoppable_speed(distance: float, acceleration: float) -> float:
    """The fastest that an axis can go for one more period and still stop within `distance`."""
    step = acceleration * CUE_S
    return math.sqrt(step * step + 2 * acceleration * max(distance, 0.0)) - step


class Envelope:
    def __init__(self, platform: PlatformSettings, pose: Pose = NEUTRAL) -> None:
        """`pose` is where the platform is, at rest."""
        self._limits = [AxisLimits(*(MARGIN * limit for limit in axis)) for axis in platform.limits()]
        self.pose = pose
        self.limited = False  # whether the last pose differs from the one asked for
        self._speeds = [0.0] * len(pose)
        self._wanted = pose

    @property
    def parked(self) -> bool:
        return max(map(abs, self.pose)) < 1e-6 and max(map(abs, self._speeds)) < 1e-4

    def follow(self, wanted: Pose) -> Pose:
        """The pose to send in this period."""
        # before any clamp, because NaN defeats comparisons
        if not math.isfinite(sum(wanted)):
            raise FaultError("cueing", "not_finite", "It asked for a pose that is not a number. Check its settings.")
        return self._step(wanted, 1.0)

    def park(self) -> Pose:
        """The pose to send in this period, on the slow way to neutral."""
        self._wanted = NEUTRAL
        return self._step(NEUTRAL, PARKING_SPEED_SHARE)

    def _step(self, wanted: Pose, speed_share: float) -> Pose:
        pose = []
        for axis, (low, high, top_speed, acceleration) in enumerate(self._limits):
            position, before = self.pose[axis], self._speeds[axis]
            # move with the target, and make up any lag no faster than can be braked again
            lag = self._wanted[axis] - position
            speed = (wanted[axis] - self._wanted[axis]) / CUE_S
            speed += math.copysign(_stoppable_speed(abs(lag), acceleration), lag)
            fastest = min(top_speed * speed_share, _stoppable_speed(high - position, acceleration))
            slowest = -min(top_speed * speed_share, _stoppable_speed(position - low, acceleration))
            change = acceleration * CUE_S
            speed = self._speeds[axis] = max(before - change, min(before + change, max(slowest, min(fastest, speed))))
            pose.append(position + speed * CUE_S)
        self.pose, self._wanted = tuple(pose), wanted
        self.limited = math.dist(self.pose, wanted) > 1e-4
        return self.pose
