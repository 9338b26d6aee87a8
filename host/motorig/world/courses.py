"""Short courses for robots: a path round the side of a hill, and a flight of stairs."""

import math
from collections.abc import Iterable

import numpy as np

from motorig.signals import Floats
from motorig.world.earthworks import ease, hills
from motorig.world.road import Road, road_through
from motorig.world.world import Obstacle, World, road_world

Rock = tuple[float, float, float]  # m along the path, m to its left, and its radius

HILL_ROCKS = ((12.0, -0.3, 1.0),)
HILL_HALF_WIDTH = 8.0  # m of even slope on each side of the path
ROCK_HEIGHT = 1.5  # m
STAIR_SPACING = 0.01  # m between stations, and so the depth of a riser
STAIR_RUN_UP, STAIR_LANDING = 6.0, 2.5  # m


def hill(
    slope_deg: float = 12.0, radius: float = 30.0, length: float = 28.0, rocks: Iterable[Rock] = HILL_ROCKS
) -> World:
    """A level path that bears left round a cone."""
    turned = np.linspace(0, length / radius, math.ceil(length) + 1)
    points = np.column_stack([radius * np.sin(turned), radius * (1 - np.cos(turned)), 0 * turned])
    widths, rise = np.full(len(points), HILL_HALF_WIDTH), math.tan(math.radians(slope_deg))
    road = road_through(points, widths, widths, np.full(len(points), rise), closed=False)

    def cone(x: Floats, y: Floats, from_road: Floats, _: Floats) -> Floats:
        below_the_path = np.minimum(np.hypot(x, y - radius) - radius, 3 * HILL_HALF_WIDTH)
        return -rise * below_the_path + 25 * hills(x, y) * ease(from_road, 80, 300)

    obstacles = []
    for distance, offset, size in rocks:
        angle, reach = distance / radius, radius - offset
        obstacles.append(Obstacle(reach * math.sin(angle), radius - reach * math.cos(angle), size, ROCK_HEIGHT))
    return road_world("hill", road, obstacles, relief=cone)


def stairs(steps: int = 6, rise: float = 0.17, tread: float = 0.28) -> World:
    """Up a straight flight, across a landing, and down another."""
    flight = (steps - 1) * tread
    length = 2 * (STAIR_RUN_UP + flight) + STAIR_LANDING
    x = np.linspace(0, length, round(length / STAIR_SPACING) + 1)
    from_foot = np.minimum(x, length - x) - STAIR_RUN_UP + STAIR_SPACING / 2
    z = rise * np.clip(np.floor(from_foot / tread) + 1, 0, steps)
    zero, width = np.zeros_like(x), np.full_like(x, 1.5)
    return road_world("stairs", Road(x, zero, z, zero, zero, zero, width, width, STAIR_SPACING, closed=False))
