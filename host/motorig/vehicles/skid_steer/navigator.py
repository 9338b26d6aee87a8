"""Path following and obstacle avoidance, in the states of Jayakumar et al., figure 8."""

import cmath
import random
from collections.abc import Iterable
from enum import IntEnum

import numpy as np

from motorig.vehicles.contact.route import Route
from motorig.vehicles.skid_steer.beams import Echo
from motorig.vehicles.skid_steer.settings import RobotSettings
from motorig.vehicles.skid_steer.sightings import Mask, Sightings
from motorig.vehicles.skid_steer.tree import Layout

ON_PATH = 0.2  # m from it
EQUAL_SIDES = 0.1  # m; two ways round that differ by less are tossed for
AT_THE_EDGE = 1.1  # times the edge distance
SEARCH_STEP = 0.5  # m
SLOWING_GAP, CRAWL_SHARE = 0.5, 0.2  # m beyond the stopping gap, and the share of the speed that is left there
NEAR_HORIZON = 1.5  # times the margin
SQUEEZES = (1.0, 0.8, 0.6)  # shares of the edge distance to try, where there is no room for all of it


class Stage(IntEnum):
    """The signal `pilot/state`."""

    FOLLOW_PATH = 0
    DETECT = 1  # something is on the path, but still far off
    DETOUR = 2
    FOLLOW_EDGE = 3
    SEARCH = 4  # still along the edge, but heading back, and looking for where that crosses the path
    RETURN = 5
    EMERGENCY_STOP = 6


class Navigator:
    """After each `update`, drive towards `aim` at `speed_share` of the cruising speed. Points are x + iy."""

    def __init__(self, settings: RobotSettings, layout: Layout, route: Route, distance: float) -> None:
        self._guidance, self._layout, self._route = settings.guidance, layout, route
        self._seen = Sightings(route, settings.beams.range + settings.guidance.edge_distance)
        self._lane = layout.outline.radius + settings.guidance.stop_gap + SLOWING_GAP / 2  # half its width
        self._random = random.Random(settings.seed)
        self.stage, self.why_stopped = Stage.FOLLOW_PATH, ""
        self.distance, self.offset = distance, 0.0  # along the path, and to its left
        self.aim, self.speed_share = complex(*route.point(distance + 1)[:2]), 1.0
        self._position = self._edge = complex(*route.point(distance)[:2])
        self._side = 1  # it passes to the obstacle's left (1) or right (-1)
        self._blocked_at = self._rejoin_at = distance  # along the path
        self._detoured = 0.0  # m driven since it left the path

    def update(self, position: complex, yaw: float, echoes: Iterable[Echo | None]) -> None:
        self._detoured = self._detoured + abs(position - self._position) if self.stage >= Stage.DETOUR else 0.0
        self._position = position
        self.distance, self.offset = self._route.locate(position.real, position.imag, self.distance)
        self._seen.add(echoes, position, self.distance)
        self._guard(yaw)
        if self.stage in (Stage.FOLLOW_PATH, Stage.DETECT, Stage.RETURN):
            self._follow_path()
        if self.stage in (Stage.DETOUR, Stage.FOLLOW_EDGE, Stage.SEARCH):
            self._follow_edge()

    def stop(self, why: str) -> None:
        if self.stage is not Stage.EMERGENCY_STOP:
            self.stage, self.why_stopped = Stage.EMERGENCY_STOP, why

    def _guard(self, yaw: float) -> None:
        guidance, outline = self._guidance, self._layout.outline
        towards = self._seen.points - self._position
        near = towards[np.abs(towards) < outline.front + outline.radius + guidance.stop_gap + SLOWING_GAP]
        ahead = near[(near * cmath.rect(1.0, -yaw)).real > 0].tolist()
        gap = min((self._layout.gap(point, yaw) for point in ahead), default=np.inf)
        self.speed_share = min(max((gap - guidance.stop_gap) / SLOWING_GAP, CRAWL_SHARE), 1.0)
        if gap < guidance.stop_gap:
            self.stop(f"An obstacle is {max(gap, 0):.2f} m away, nearer than stop_gap = {guidance.stop_gap:g} m.")
        elif self._detoured > guidance.longest_detour:
            self.stop(f"It found no way back to its path within longest_detour = {guidance.longest_detour:g} m.")

    def _path_point(self, distance: float) -> complex:
        return complex(*self._route.point(distance)[:2])

    def _blocking(self, rejoin_at: float, aim: complex) -> Mask:
        """The points on the way to `aim`, or on the path from `rejoin_at` onwards."""
        on_path: Mask = (np.abs(self._seen.offsets) < self._lane) & (self._seen.distances > rejoin_at)
        return on_path | self._seen.beside_line(self._position, aim, self._lane)

    def _follow_path(self) -> None:
        # the aim runs ahead along the path once the crossing is near, so that it is entered at a small angle
        self._rejoin_at = max(self._rejoin_at, self.distance) if self.stage is Stage.RETURN else self.distance
        self.aim = self._path_point(max(self._rejoin_at, self.distance + self._guidance.look_ahead))
        blocking = self._blocking(self._rejoin_at, self.aim)
        if self.stage is not Stage.RETURN or abs(self.offset) < ON_PATH:
            self.stage = Stage.DETECT if blocking.any() else Stage.FOLLOW_PATH
        if blocking.any():
            edge = self._seen.nearest(self._position, blocking)
            if abs(edge - self._position) < self._guidance.detour_distance:
                self._leave_path(edge)

    def _leave_path(self, edge: complex) -> None:
        if self.stage is not Stage.RETURN:  # changing sides within one detour could go back and forth for ever
            self._side = self._shorter_side(edge)
        self.stage, self._edge = Stage.DETOUR, edge
        self._blocked_at, _ = self._route.locate(edge.real, edge.imag, self.distance)

    def _shorter_side(self, edge: complex) -> int:
        offsets = self._seen.offsets[self._seen.joined_to(edge, 2 * self._guidance.edge_distance)] - self.offset
        more_on_the_right = -offsets.min() - offsets.max()
        if abs(more_on_the_right) < EQUAL_SIDES:
            return self._random.choice((1, -1))
        return 1 if more_on_the_right > 0 else -1

    def _follow_edge(self) -> None:
        guidance, position = self._guidance, self._position
        same_obstacle = np.abs(self._seen.points - self._edge) < guidance.edge_distance
        if same_obstacle.any():
            self._edge = self._seen.nearest(position, same_obstacle)
        away = abs(self._edge - position)
        # among many obstacles no heading may be free for far, so then it settles for less
        tries = [(guidance.edge_distance, away + guidance.look_ahead)]
        tries += [(share * guidance.edge_distance, NEAR_HORIZON * share * guidance.edge_distance) for share in SQUEEZES]
        headings = (self._seen.free_heading(position, self._edge, self._side, *each) for each in tries)
        heading = next((each for each in headings if each is not None), None)
        if heading is None:
            return self.stop("It is hemmed in, with no gap wide enough to pass through.")
        way = cmath.rect(1.0, heading)
        self.aim = position + guidance.look_ahead * way
        if self.stage is not Stage.DETOUR or away < AT_THE_EDGE * guidance.edge_distance:
            self._search(way)
        return None

    def _search(self, way: complex) -> None:
        path_way = cmath.rect(1.0, self._route.point(self.distance)[2])
        if (way / path_way).imag * self.offset > 0 or self.stage is Stage.DETOUR:
            self.stage = Stage.FOLLOW_EDGE
            return
        was_searching, self.stage = self.stage is Stage.SEARCH, Stage.SEARCH
        crossing = self._crossing(way) if was_searching else None
        if crossing is None or crossing < self._blocked_at:
            return
        aim = self._path_point(max(crossing, self.distance + self._guidance.look_ahead))
        near = np.abs(self._seen.points - self._position) < self._guidance.detour_distance
        if not (self._blocking(crossing, aim) & near).any():
            self.stage, self._rejoin_at, self.aim = Stage.RETURN, crossing, aim

    def _crossing(self, way: complex) -> float | None:
        """How far along the path this heading meets it, if that is within the search distance."""
        for step in range(1, round(self._guidance.search_distance / SEARCH_STEP) + 1):
            point = self._position + step * SEARCH_STEP * way
            distance, offset = self._route.locate(point.real, point.imag, self.distance)
            if offset * self.offset <= 0:
                return distance
        return None
