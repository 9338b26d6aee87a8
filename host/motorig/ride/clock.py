"""When the next tick starts."""

import time

from motorig.units import TICK_HZ

TICK_NS = 1_000_000_000 // TICK_HZ
SPIN_NS = 300_000  # a sleep wakes up to this late
MAX_CATCH_UP_TICKS = 4


class LockStep:
    """Virtual time: the next tick starts when this one ends."""

    late_ns = 0
    overruns = 0
    _ticks = 0

    def start_counting(self) -> float:
        """Make `now` 0, and return the system's performance counter, in s."""
        self._ticks = 0
        return 0.0

    def now(self) -> float:
        return self._ticks / TICK_HZ

    def wait(self) -> None:
        self._ticks += 1

    def restart(self) -> None:
        """Forget the time that has passed since the last tick."""


class WallClock(LockStep):
    """Soft real time: sleeps, then spins, to each deadline."""

    def __init__(self) -> None:
        self.start_counting()
        self.restart()

    def start_counting(self) -> float:
        self._origin = time.perf_counter()
        return self._origin

    def now(self) -> float:
        return time.perf_counter() - self._origin

    def restart(self) -> None:
        self._deadline = time.perf_counter_ns()

    def wait(self) -> None:
        self._deadline += TICK_NS
        early = self._deadline - time.perf_counter_ns()
        if early > SPIN_NS:
            time.sleep((early - SPIN_NS) * 1e-9)
        while (now := time.perf_counter_ns()) < self._deadline:
            pass
        self.late_ns = now - self._deadline
        self.overruns += self.late_ns > TICK_NS
        if self.late_ns > MAX_CATCH_UP_TICKS * TICK_NS:  # give the time up, rather than send a burst to the rig
            self._deadline = now
