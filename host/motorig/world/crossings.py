"""Where a road meets itself, it is either a bridge or a junction on one level."""

import dataclasses

import numpy as np
from scipy.ndimage import gaussian_filter1d, label
from scipy.spatial import KDTree

from motorig.signals import Floats
from motorig.world.earthworks import HEADROOM
from motorig.world.road import Indices, Road
from motorig.world.survey import counted

STEP = 3  # stations
NEIGHBOURS = 16  # enough to see past a station's own stretch of road
RAMP = 30.0  # m
ROUNDS = 8


def _overlaps(road: Road) -> tuple[Indices, Indices]:
    """Stations whose paving lies on another part of the road, and a station of that part for each."""
    stations = np.arange(0, len(road.x), STEP)
    plan, width = np.column_stack([road.x, road.y])[stations], (road.left + road.right)[stations, None]
    away, found = KDTree(plan).query(plan, min(NEIGHBOURS, len(plan)))
    meets = (away < width) & (road.apart(stations[:, None], stations[found]) > 4 * width)
    overlapping = np.flatnonzero(meets.any(axis=1))
    return stations[overlapping], stations[found[overlapping, meets[overlapping].argmax(axis=1)]]


def _places(road: Road, stations: Indices) -> int:
    """Each place has two stretches of road."""
    marked = np.zeros(len(road.x) // STEP + 1, bool)
    marked[stations // STEP] = True
    return max(int(label(marked)[1]) // 2, 1)


def settle_crossings(road: Road, repairs: list[str]) -> Road:
    here, there = _overlaps(road)
    is_bridge = np.abs(road.z[here] - road.z[there]) > HEADROOM
    if is_bridge.any():
        repairs.append(f"Built {counted(_places(road, here[is_bridge]), 'bridge')} where the road crosses itself.")
    here, there = here[~is_bridge], there[~is_bridge]
    if len(here) == 0:
        return road

    def spread(values: Floats | float) -> Floats:
        at_stations = np.zeros(len(road.x))
        at_stations[here] = values
        return np.asarray(
            gaussian_filter1d(at_stations, RAMP / road.spacing, mode="wrap" if road.closed else "nearest")
        )

    z, weight = road.z.copy(), spread(1.0)
    for _ in range(ROUNDS):
        z += spread((z[there] - z[here]) / 2) / np.hypot(weight, weight[here].min())
    repairs.append(f"Made {counted(_places(road, here), 'level junction')} where the road meets itself.")
    return dataclasses.replace(road, z=z)
