"""Open country, as a square grid of heights."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from motorig._physics import ffi, lib
from motorig.signals import Floats


class Cover(NamedTuple):
    grip: float  # friction, as a share of dry asphalt's
    roughness: float  # m RMS


ASPHALT = Cover(1.0, 0.0003)
GRASS = Cover(0.55, 0.01)


@dataclass(frozen=True)
class Terrain:
    heights: Floats  # a row for each y, at least 2 by 2; beyond the grid, its edge carries on
    x: float  # of the first node
    y: float
    cell: float  # m between nodes
    cover: Cover = GRASS

    def height_at(self, x: Floats, y: Floats) -> Floats:
        """For many points at once, on the same triangles as terrain.c."""
        rows, columns = self.heights.shape
        u, v = np.clip((x - self.x) / self.cell, 0, columns - 1), np.clip((y - self.y) / self.cell, 0, rows - 1)
        column, row = np.minimum(u.astype(int), columns - 2), np.minimum(v.astype(int), rows - 2)
        u, v = u - column, v - row
        first, opposite = self.heights[row, column], self.heights[row + 1, column + 1]
        third = np.where(u > v, self.heights[row, column + 1], self.heights[row + 1, column])
        return np.asarray(first + (third - first) * np.maximum(u, v) + (opposite - third) * np.minimum(u, v))

    def to_c(self) -> tuple[Any, object]:
        """An `mr_terrain *`, and what must be kept alive with it."""
        heights = ffi.from_buffer("double[]", np.ascontiguousarray(self.heights, float))
        terrain = ffi.new("mr_terrain *", {"heights": heights, "x": self.x, "y": self.y, "cell": self.cell})
        terrain.rows, terrain.columns = self.heights.shape
        terrain.grip, terrain.roughness = self.cover
        lib.mr_terrain_init(terrain)
        return terrain, (terrain, heights)
