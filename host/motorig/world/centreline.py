"""Roads from a CSV of centre-line points and widths."""

from pathlib import Path

import numpy as np

from motorig.errors import InputError
from motorig.files.table import Table, read_table
from motorig.signals import Floats
from motorig.world.road import Road, road_through

MAX_LENGTH = 500_000.0  # m
DEFAULT_HALF_WIDTH = 4.0
SAME_POINT = 0.01
# The first names are those of the TUM race-track database.
COLUMNS = {
    "x": ("x_m", "x"),
    "y": ("y_m", "y"),
    "z": ("z_m", "z"),
    "left": ("w_tr_left_m", "width_left"),
    "right": ("w_tr_right_m", "width_right"),
}


def _column(table: Table, meaning: str, default: float | None = None) -> Floats:
    name = next((name for name in COLUMNS[meaning] if name in table.names), COLUMNS[meaning][0])
    if default is not None and name not in table.names:
        return np.full(len(table.rows), default)
    return table.numbers(name)


def read_centreline(path: Path) -> Road:
    table = read_table(path, COLUMNS["x"])
    table.refuse_unknown([name for names in COLUMNS.values() for name in names])
    points = np.column_stack([_column(table, "x"), _column(table, "y"), _column(table, "z", 0.0)])
    left, right = (_column(table, side, DEFAULT_HALF_WIDTH) for side in ("left", "right"))
    for row in np.flatnonzero((np.minimum(left, right) <= 0) | (np.maximum(left, right) > 100)):
        raise table.error(row, "each width must be above 0 and at most 100 m, from the centre line to that edge.")

    steps = np.hypot(*np.diff(points[:, :2], axis=0).T)
    kept = np.concatenate([[True], steps > SAME_POINT])
    if kept.sum() < 4 or not 20 <= steps.sum() <= MAX_LENGTH:
        raise InputError(
            f"has {kept.sum()} distinct points over {steps.sum():.3g} m. A track needs at least 4, "
            f"over 20 m to {MAX_LENGTH / 1000:g} km. Check that x and y are in metres.",
            path,
        )
    gap = np.hypot(*(points[-1, :2] - points[0, :2]))
    if gap <= SAME_POINT:
        kept[np.flatnonzero(kept)[-1]] = False
    closed = bool(gap <= min(2 * steps.max(), steps.sum() / 3))
    return road_through(points[kept], left[kept], right[kept], np.zeros(kept.sum()), closed)
