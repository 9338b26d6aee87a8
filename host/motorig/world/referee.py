"""Follows a vehicle through its world: distance, laps and time off the road."""

import math

from motorig.motion import Motion
from motorig.signals import Signals
from motorig.units import CUE_S
from motorig.world.world import Probe, World


class Referee:
    def __init__(self, world: World, signals: Signals) -> None:
        self._world = world
        self._values = signals.declare("track", {"distance": "m", "offset": "m", "on_road": "", "laps": ""})
        self.travelled = 0.0  # m over the ground
        self.off_track_s = 0.0
        self.progress = 0.0  # m along the road, counting every lap
        self.stuck_s = 0.0  # since it last got further along the road than ever
        self._furthest = 0.0
        self.restart()

    @property
    def laps(self) -> int:
        road = self._world.road
        return max(int(self.progress / road.length), 0) if road else 0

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
        self.progress += math.remainder(gained, road.length) if road and road.closed else gained
        self.stuck_s += CUE_S
        if self.progress > self._furthest + 1 and surface.on_road:
            self._furthest, self.stuck_s = self.progress, 0.0
        self.off_track_s += CUE_S * (not surface.on_road)
        self._values[:] = surface.distance, surface.offset, surface.on_road, self.laps
