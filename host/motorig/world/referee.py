"""Follows a vehicle through its world: distance, laps, lap times and time off the road."""

import math

from motorig.motion import Motion
from motorig.signals import Signals
from motorig.units import CUE_S
from motorig.world.world import Probe, World

SHORT_CUT = 20.0  # m gained in one period: the vehicle has crossed to another part of the road
_SIGNALS = {
    "distance": "m",
    "offset": "m",
    "on_road": "",
    "laps": "",
    "lap_time": "s",
    "last_lap": "s",
    "best_lap": "s",
}


class Referee:
    def __init__(self, world: World, signals: Signals) -> None:
        self._world = world
        self._values = signals.declare("track", _SIGNALS)
        self.travelled = 0.0  # m over the ground
        self.off_track_s = 0.0
        self.stuck_s = 0.0  # since it last got further along the road than ever
        self.lap_times: list[float] = []  # s of riding, for each lap without a short cut
        self.progress = 0.0  # m along the road, counting every lap
        self.return_to_start()

    @property
    def laps(self) -> int:
        road = self._world.road
        return max(int(self.progress / road.length), 0) if road else 0

    def return_to_start(self) -> None:
        """Give up this lap. Those before it still count."""
        self._laps_ended = self.laps
        self.progress = self._furthest = self.laps * self._world.road.length if self._world.road else 0.0
        self._lap_s, self._lap_is_whole = 0.0, True
        self.restart()

    def restart(self) -> None:
        """The vehicle has been placed at `progress`."""
        self._probe = Probe(self._world, self.progress)
        self._position: tuple[float, float] | None = None

    def watch(self, motion: Motion) -> None:
        """Call once in each period of CUE_S."""
        position, road = motion.position[:2], self._world.road
        surface = self._probe(*position)
        self.travelled += math.dist(position, self._position or position)
        self._position = position
        gained = surface.distance - self.progress
        gained = math.remainder(gained, road.length) if road and road.closed else gained
        self.progress += gained
        self._time_lap(gained)
        self.stuck_s += CUE_S
        if self.progress > self._furthest + 1 and surface.on_road:
            self._furthest, self.stuck_s = self.progress, 0.0
        self.off_track_s += CUE_S * (not surface.on_road)
        along = self.progress if self.progress < 0 else surface.distance  # just behind the start is not a lap's end
        self._values[:5] = along, surface.offset, surface.on_road, self.laps, self._lap_s

    def _time_lap(self, gained: float) -> None:
        self._lap_s += CUE_S
        self._lap_is_whole &= gained < SHORT_CUT
        if self._world.road is None or self.laps <= self._laps_ended:
            return
        since_the_line = CUE_S * (self.progress - self.laps * self._world.road.length) / gained
        if self._lap_is_whole:
            self.lap_times.append(self._lap_s - since_the_line)
            self._values[5:] = self.lap_times[-1], min(self.lap_times)
        self._laps_ended, self._lap_s, self._lap_is_whole = self.laps, since_the_line, True
