"""All of a world that can be seen, in a form that can be sent to another process."""

from dataclasses import dataclass

import numpy as np

from motorig.world.earthworks import Verges
from motorig.world.road import Road
from motorig.world.shapes import Shape, shape_named
from motorig.world.terrain import ASPHALT, Terrain
from motorig.world.world import Obstacle, World

PLANE_CELL, PLANE_CELLS = 16.0, 128  # m; a sloping plane is drawn this far, and level beyond


@dataclass(frozen=True)
class Scene:
    name: str
    terrain: Terrain
    road: Road | None
    verges: Verges | None
    obstacles: list[Obstacle]
    feet: list[float]  # the ground's height under each obstacle
    water_level: float
    ambience: str
    shape: Shape

    @classmethod
    def of(cls, world: World, shape: str) -> "Scene":
        terrain, obstacles = world.terrain or _as_terrain(world), world.obstacles
        feet = [world.surface(each.x, each.y).height for each in obstacles]
        looks = world.water_level, world.ambience, shape_named(shape)
        return cls(world.name, terrain, world.road, world.verges, obstacles, feet, *looks)


def _as_terrain(plane: World) -> Terrain:
    origin, east, north = (plane.surface(x, y).height for x, y in ((0, 0), (1, 0), (0, 1)))
    nodes = PLANE_CELL * (np.arange(PLANE_CELLS + 1) - PLANE_CELLS // 2)
    heights = origin + (east - origin) * nodes + (north - origin) * nodes[:, None]
    return Terrain(heights, float(nodes[0]), float(nodes[0]), PLANE_CELL, ASPHALT)
