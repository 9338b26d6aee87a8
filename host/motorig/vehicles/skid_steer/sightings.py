"""What the robot remembers of its surroundings. Nine thin beams show little at once."""

import math
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from motorig.vehicles.contact.route import Route
from motorig.vehicles.skid_steer.beams import Echo

CELL = 0.1  # m; it keeps one point in each
GROUND_MARGIN, GROUND_DEPTH = 0.08, 0.3  # m above the mapped ground, and m behind the echo

Points = NDArray[np.complex128]  # x + iy
Mask = NDArray[np.bool_]


class Sightings:
    def __init__(self, route: Route, reach: float) -> None:
        self._route, self._reach = route, reach
        self._cells: dict[tuple[int, int], tuple[float, float, float, float]] = {}
        self._tabulate()

    def add(self, echoes: Iterable[Echo | None], position: complex, distance: float) -> None:
        """The robot is at `position`, this far along the route. What is out of reach from there is forgotten."""
        known = len(self._cells)
        for (x, y, z), way in filter(None, echoes):
            cell = round(x / CELL), round(y / CELL)
            # slopes and stairs are on the robot's map, and are no obstacles
            behind = self._route.probe(x + GROUND_DEPTH * way[0], y + GROUND_DEPTH * way[1])
            if cell not in self._cells and z > behind.height + GROUND_MARGIN:
                self._cells[cell] = (x, y, *self._route.locate(x, y, distance))
        far = np.flatnonzero(np.abs(self.points - position) > self._reach)
        if len(far) or len(self._cells) > known:
            cells = list(self._cells)
            for index in far:
                del self._cells[cells[index]]
            self._tabulate()

    def _tabulate(self) -> None:
        x, y, self.distances, self.offsets = np.array(list(self._cells.values())).reshape(-1, 4).T
        self.points: Points = x + 1j * y

    def nearest(self, to: complex, among: Mask) -> complex:
        points = self.points[among]
        return complex(points[np.argmin(np.abs(points - to))])

    def beside_line(self, start: complex, end: complex, margin: float) -> Mask:
        """The points that a robot would pass within `margin` of, on its way from `start` to `end`."""
        length = abs(end - start) + 1e-9
        local = (self.points - start) * ((end - start) / length).conjugate()
        return np.asarray((local.real > 0) & (np.abs(local - np.minimum(local.real, length)) < margin))

    def joined_to(self, point: complex, gap: float) -> Mask:
        """The points that can be reached from this one in hops shorter than `gap`."""
        joined, newest = np.zeros(len(self.points), bool), np.array([point])
        while len(newest):
            reached = (np.abs(self.points[:, None] - newest) < gap).any(axis=1) & ~joined
            joined, newest = joined | reached, self.points[reached]
        return joined

    def free_heading(self, position: complex, edge: complex, side: int, margin: float, horizon: float) -> float | None:
        """The first heading from that of `edge`, to the left (`side` 1) or right (-1), that passes all by `margin`."""
        towards = self.points - position
        towards = towards[np.abs(towards) < horizon]
        bearing = math.atan2((edge - position).imag, (edge - position).real)
        bearings, nearness = side * (np.angle(towards) - bearing), margin / np.maximum(np.abs(towards), 1e-6)
        # from inside the margin, only a heading that leads out of it will do
        shadows = np.arcsin(np.minimum(nearness, 1)) + np.maximum(1 - 1 / nearness, 0)
        turned = 0.0
        while turned < math.tau:
            ahead = (bearings - turned + math.pi) % math.tau - math.pi
            in_the_way = np.abs(ahead) < shadows
            if not in_the_way.any():
                return bearing + side * turned
            turned += float((ahead + shadows)[in_the_way].max()) + 1e-6
        return None
