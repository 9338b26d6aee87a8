"""The line that an autopilot follows: the road's centre line, or the x axis where there is no road."""

import math

from motorig.world.world import Probe, World


class Route:
    def __init__(self, world: World, distance: float) -> None:
        """For a vehicle that starts this far along it."""
        self._world, self._road = world, world.road
        self.probe = Probe(world, distance)

    def locate(self, x: float, y: float, near: float) -> tuple[float, float]:
        """How far along the route a point is, in the lap nearest to `near`, and how far to its left."""
        surface, road = self.probe(x, y), self._road
        if road and road.closed:
            return near + math.remainder(surface.distance - near, road.length), surface.offset
        return surface.distance, surface.offset

    def point(self, distance: float) -> tuple[float, float, float]:
        """x, y and heading. Past its ends, an open road runs straight on."""
        x, y, heading = self._world.place_at(distance)
        road = self._road
        if road is None:
            return x, y, heading
        beyond = distance - road.station(distance) * road.spacing
        beyond = math.remainder(beyond, road.length) if road.closed else beyond
        return x + beyond * math.cos(heading), y + beyond * math.sin(heading), heading
