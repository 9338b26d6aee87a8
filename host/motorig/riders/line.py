"""The line that a rider takes: the road's centre line without its kinks."""

from collections.abc import Callable

import numpy as np
from scipy import sparse
from scipy.ndimage import gaussian_filter1d
from scipy.sparse.linalg import spsolve

from motorig.signals import Floats
from motorig.world.road import Road

SMOOTHING = 8.0  # m
REACH = 12.0  # m: wiggles shorter than about six times this are ridden straight through
ROOM = 0.25  # of the way to the nearer edge
ROUNDS = 12


def smoothed(road: Road, values: Floats) -> Floats:
    return np.asarray(gaussian_filter1d(values, SMOOTHING / road.spacing, mode="wrap" if road.closed else "nearest"))


def slope_along(road: Road, values: Floats) -> Floats:
    if road.closed:
        return (np.roll(values, -1) - np.roll(values, 1)) / (2 * road.spacing)
    return np.asarray(np.gradient(values, road.spacing))


def along(road: Road, values: Floats, *, turning: bool = False) -> Callable[[float], float]:
    """A value against distance, also between stations: steps would shake the bar. `turning` is for an angle."""
    ends = np.append(values, values[0]) if road.closed else values
    ends = np.unwrap(ends) if turning else ends
    starts, rises = ends[:-1].tolist(), np.diff(ends).tolist()
    count, spacing, closed = len(starts), road.spacing, road.closed

    def value_at(distance: float) -> float:
        station = distance / spacing % count if closed else min(max(distance / spacing, 0), count)
        whole = min(int(station), count - 1)
        return float(starts[whole] + rises[whole] * (station - whole))

    return value_at


def _shift_from_centre(road: Road, centre: np.ndarray) -> np.ndarray:
    """The least change of curvature, weighed against straying. Where it strays too far, that weighs more."""
    count = len(centre)
    if count < 8:
        return np.zeros(count, complex)
    rows = np.arange(count if road.closed else count - 3)
    columns = (rows[:, None] + np.arange(4)) % count
    third = sparse.csr_array((np.tile([-1.0, 3, -3, 1], len(rows)), (np.repeat(rows, 4), columns.ravel())))
    roughness = (REACH / road.spacing) ** 6 * (third.T @ third)
    pull = -(roughness @ (centre - centre[0]))

    room, weights = ROOM * np.minimum(road.left, road.right) + 0.05, np.ones(count)
    for _ in range(ROUNDS):
        shift = spsolve(sparse.csc_array(roughness + sparse.diags_array(weights), dtype=complex), pull)
        if np.all(abs(shift) < 1.2 * room):
            break
        weights *= smoothed(road, np.maximum(abs(shift) / room, 1) ** 3)
    return np.asarray(shift)


class Line:
    """Each array has an entry for each of the road's stations."""

    def __init__(self, road: Road) -> None:
        self.road = road
        centre = road.x + 1j * road.y
        shift = _shift_from_centre(road, centre)
        way = slope_along(road, centre + shift)
        self.offset: Floats = (shift * np.exp(-1j * road.heading)).imag  # m to the left of the centre line
        self.heading: Floats = np.angle(way)
        self.curvature: Floats = (slope_along(road, way / abs(way)) / way).imag
