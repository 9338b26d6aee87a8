"""What a practised rider knows of a two-wheeler."""

from bisect import bisect_right
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from motorig.motion import Motion

TICKS_PER_DECISION = 10
MUSCLE_LAG_S = 0.03


class Feel(NamedTuple):
    """At one speed. A steer torque to the left leans the bike to the right."""

    holding: float  # N m that hold 1 rad of lean
    deepening: float  # N m more for each rad² of it
    rolling: float  # N m that roll at 1 rad/s
    extra_lean: float  # the lean over that of a knife edge in the same turn
    lean_gain: float  # N m with which to correct 1 rad
    rate_gain: float  # N m with which to correct 1 rad/s


@dataclass(frozen=True)
class Handling:
    speeds: list[float]  # rising, from where the feet are up
    feels: list[Feel]
    steady_speed: float  # from which the bike needs little balancing
    top_speed: float
    wheelbase: float
    walking_stiffness: float  # N m/rad with which to turn the bar at a walk
    front_braking: float  # m/s² from the whole lever, given the grip
    rear_braking: float

    def at(self, speed: float) -> Feel:
        above = min(max(bisect_right(self.speeds, speed), 1), len(self.speeds) - 1)
        low, high = self.speeds[above - 1], self.speeds[above]
        share = min(max((speed - low) / (high - low), 0.0), 1.0)
        return Feel(*(a + (b - a) * share for a, b in zip(self.feels[above - 1], self.feels[above], strict=True)))


class TwoWheeler(Protocol):
    @property
    def steering(self) -> tuple[float, float]: ...

    def motion(self, time: float) -> Motion: ...

    def handling(self, assist: float) -> Handling: ...

    def pull(self) -> tuple[float, float]:
        """The acceleration on the level, now, with the throttle closed and with it open."""
