"""A road's centre line, resampled evenly."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.interpolate import CubicSpline

from motorig._physics import ffi, lib
from motorig.signals import Floats

SPACING = 1.0  # m, about
VERGE_GRIP, VERGE_ROUGHNESS = 0.55, 0.01


@dataclass(frozen=True)
class Road:
    """Each array has an entry for each station. A closed road does not repeat its first one."""

    x: Floats
    y: Floats
    z: Floats
    heading: Floats
    curvature: Floats  # 1/m, to the left
    cross_slope: Floats  # rise towards the left
    left: Floats  # m to each edge
    right: Floats
    spacing: float
    closed: bool

    @property
    def length(self) -> float:
        return self.spacing * (len(self.x) - (not self.closed))

    def station(self, distance: float) -> int:
        index = round(distance / self.spacing)
        return index % len(self.x) if self.closed else min(max(index, 0), len(self.x) - 1)

    def to_ground(self) -> tuple[Any, object]:
        """An `mr_ground *`, and what must be kept alive with it."""
        columns = [self.x, self.y, self.z, self.heading, self.cross_slope, self.left, self.right]
        stations = ffi.from_buffer("mr_station[]", np.ascontiguousarray(np.column_stack(columns)))
        road = ffi.new("mr_road *", {"stations": stations, "count": len(self.x), "closed": self.closed})
        road.spacing, road.verge_grip, road.verge_roughness = self.spacing, VERGE_GRIP, VERGE_ROUGHNESS
        lib.mr_road_init(road)
        return ffi.cast("mr_ground *", road), (road, stations)


def road_through(points: Floats, left: Floats, right: Floats, cross_slope: Floats, closed: bool) -> Road:
    """A smooth road through `points`, which are rows of x, y and z with no two neighbours equal."""
    if closed:
        points, left, right, cross_slope = (np.concatenate([a, a[:1]]) for a in (points, left, right, cross_slope))
    knots = _distances(points)
    spline = CubicSpline(knots, points, bc_type="periodic" if closed else "natural")

    # the spline's parameter is only roughly a distance, so measure along it
    fine = np.linspace(0, knots[-1], int(4 * knots[-1] / SPACING) + 2)
    measured = _distances(spline(fine))
    stretches = max(round(measured[-1] / SPACING), 2)
    at = np.interp(np.linspace(0, measured[-1], stretches + 1), measured, fine)[: -1 if closed else None]

    x, y, z = spline(at).T
    (dx, dy, _), (ddx, ddy, _) = spline(at, 1).T, spline(at, 2).T
    return Road(
        x=x,
        y=y,
        z=z,
        heading=np.arctan2(dy, dx),
        curvature=(dx * ddy - dy * ddx) / np.hypot(dx, dy) ** 3,
        cross_slope=np.interp(at, knots, cross_slope),
        left=np.interp(at, knots, left),
        right=np.interp(at, knots, right),
        spacing=float(measured[-1] / stretches),
        closed=closed,
    )


def _distances(points: Floats) -> Floats:
    return np.concatenate([[0.0], np.cumsum(np.hypot(*np.diff(points[:, :2], axis=0).T))])
