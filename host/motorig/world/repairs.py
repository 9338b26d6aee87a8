"""Turns a survey into a road that can be ridden, and lists what that took."""

import dataclasses
import math

import numpy as np
from scipy.ndimage import median_filter, minimum_filter1d, uniform_filter1d

from motorig.errors import InputError
from motorig.world.crossings import settle_crossings
from motorig.world.road import Road, distances_along, road_through
from motorig.world.smoothing import smooth_survey
from motorig.world.survey import Survey, counted

SHORTEST, LONGEST = 20.0, 500_000.0  # m
SAME_PLACE, SAME_FIX = 0.25, 2.5  # m; a receiver wanders while it stands still
STRAY = 30.0  # m
CLOSING_GAP = 30.0  # m
TURN_BACK_RADIUS = 1.5  # m
FAR_FROM_ORIGIN = 10_000.0  # m


def repair(survey: Survey) -> Road:
    _drop_spikes(survey)
    _drop_repeats(survey)
    _drop_spikes(survey)  # one that was repeated many times has passed for a plateau until now
    _drop_strays(survey)
    _check_size(survey)
    _close_loop(survey)
    _check_size(survey)
    _mend_heights(survey)
    _move_to_origin(survey)
    points = smooth_survey(survey)
    road = road_through(points[:, :3], points[:, 3], points[:, 4], np.zeros(len(points)), survey.closed)
    return settle_crossings(_narrow_hairpins(_cut_turn_backs(road, survey), survey), survey.repairs)


def _check_size(survey: Survey) -> None:
    length = survey.steps.sum()
    if len(survey.points) < 4 or not SHORTEST <= length <= LONGEST:
        advice = "Export a part of it." if length > LONGEST else "Export the whole ride."
        raise InputError(
            f"has {counted(len(survey.points), 'distinct point')} over {length:,.0f} m. A track needs at least 4, over "
            f"{SHORTEST:g} m to {LONGEST / 1000:g} km. {advice if survey.by_satellite else 'Give x and y in metres.'}",
            survey.path,
        )


def _drop_repeats(survey: Survey) -> None:
    least = SAME_FIX if survey.by_satellite else SAME_PLACE
    repeated, last = np.full(len(survey.points), True), (math.inf, math.inf)
    for index, point in enumerate(survey.points[:, :2].tolist()):
        if math.dist(point, last) >= least:
            repeated[index], last = False, point
    survey.drop(repeated, "repeated point")


def _drop_strays(survey: Survey) -> None:
    """A stray is far from both its neighbours, which are near each other."""
    if len(survey.points) < 8:
        return
    steps, plan = survey.steps, survey.points[:, :2]
    detour, direct = np.minimum(steps[:-1], steps[1:]), np.hypot(*(plan[2:] - plan[:-2]).T)
    stray = detour > np.maximum(STRAY, 2 * direct)
    if stray.any():
        survey.drop(np.pad(stray, 1), "stray point")
        _drop_repeats(survey)


def _close_loop(survey: Survey) -> None:
    steps, plan = survey.steps, survey.points[:, :2] - survey.points[0, :2]
    along, ways = distances_along(plan), np.diff(plan, axis=0) / steps[:, None]
    setting_off = plan[min(int(np.searchsorted(along, 15.0)), len(plan) - 1)]
    to_start = -np.sum(plan[:-1] * ways, axis=1)  # along each step, to where it passes the first point
    miss = np.hypot(*(plan[:-1] + np.clip(to_start, 0, steps)[:, None] * ways).T)
    tolerance = 12.0 if survey.by_satellite else 2.0
    has_left = np.maximum.accumulate(np.hypot(*plan[:-1].T)) > 4 * tolerance
    same_way = ways @ setting_off > 0.7 * np.hypot(*setting_off)
    for last in np.flatnonzero(has_left & same_way & (miss < tolerance) & (to_start <= steps))[:1]:
        if along[-1] - along[last + 1] > 1:
            survey.repairs.append(f"Kept the first lap, and left out the {along[-1] - along[last + 1]:.0f} m after it.")
        survey.points, survey.closed = survey.points[: last + 1], True

    gap, usual = math.dist(survey.points[0, :2], survey.points[-1, :2]), float(np.percentile(steps, 90))
    survey.closed |= bool(gap <= min(max(2 * usual, CLOSING_GAP), along[-1] / 3 + SAME_PLACE))
    if survey.closed and gap > 1.5 * usual:
        survey.repairs.append(f"Closed the loop across a gap of {gap:.0f} m.")
    if survey.closed and gap < (SAME_FIX if survey.by_satellite else SAME_PLACE):
        survey.points = survey.points[:-1]


def _drop_spikes(survey: Survey) -> None:
    z, along = survey.points[:, 2], distances_along(survey.points)
    known = np.flatnonzero(np.isfinite(z))
    if len(known) < 5:
        return
    error = np.abs(z[known] - median_filter(z[known], min(11, len(known) - 1 | 1), mode="mirror"))
    spike = error > 3 + 0.5 * uniform_filter1d(np.gradient(along[known]), 5)  # more than any hill explains
    if spike.any() and not spike.all():
        spikes = counted(int(spike.sum()), "height spike")
        survey.repairs.append(f"Dropped {spikes}, up to {error.max():.0f} m out of line.")
        z[known[spike]] = np.interp(along[known[spike]], along[known[~spike]], z[known[~spike]])


def _mend_heights(survey: Survey) -> None:
    z, along = survey.points[:, 2], distances_along(survey.points)
    known = np.flatnonzero(np.isfinite(z))
    if len(known) == 0:
        z[:] = 0.0
        survey.repairs.append("Made the road level, as the file has no heights.")
        return
    if len(known) < len(z):
        survey.repairs.append(f"Filled in {counted(len(z) - len(known), 'missing height')}.")
    z[:] = np.interp(along, along[known], z[known])

    drift, gap = z[-1] - z[0], math.dist(survey.points[0, :2], survey.points[-1, :2])
    if survey.closed and abs(drift) > 1 + 0.15 * gap:
        z -= drift * along / along[-1]
        survey.repairs.append(f"Spread a drift in height of {drift:+.0f} m round the lap.")


def _move_to_origin(survey: Survey) -> None:
    """The view draws in single precision, which a map grid's millions of metres would use up."""
    start = survey.points[0, :3].copy()
    if survey.by_satellite or np.abs(start).max() > FAR_FROM_ORIGIN:
        survey.points[:, :3] -= start
        if not survey.by_satellite:
            survey.repairs.append(f"Moved the start from x = {start[0]:.0f}, y = {start[1]:.0f} to the origin.")


def _cut_turn_backs(road: Road, survey: Survey) -> Road:
    """No vehicle follows a line that reverses on the spot, so keep the longest stretch without one."""
    turned = np.abs(np.angle(np.exp(1j * np.diff(road.heading, append=road.heading[0 if road.closed else -1]))))
    cuts = np.flatnonzero(turned > road.spacing / TURN_BACK_RADIUS)
    if len(cuts) == 0:
        return road
    ends = np.concatenate([[0], cuts, [len(road.x)]])
    longest = np.argmax(np.diff(ends))
    kept = slice(ends[longest] + 5, max(ends[longest + 1] - 5, 0))
    points = road.beside(0.0)[kept]
    if len(points) * road.spacing < SHORTEST:
        raise InputError("keeps turning back on itself. Put the points in the order of riding.", survey.path)
    part = road_through(points, road.left[kept], road.right[kept], road.cross_slope[kept], closed=False)
    survey.repairs.append(
        f"Kept the longest stretch between turns on the spot: {part.length:.0f} m of {road.length:.0f}."
    )
    return part


def _narrow_hairpins(road: Road, survey: Survey) -> Road:
    """Paving that reached the middle of a bend would fold over."""
    widths = {}
    for name, width, inward in (("left", road.left, road.curvature), ("right", road.right, -road.curvature)):
        room = 0.8 / np.maximum(inward, 1e-3)
        widths[name] = np.minimum(width, uniform_filter1d(minimum_filter1d(np.minimum(room, width.max()), 9), 9))
    narrowed = (widths["left"] < road.left - 0.01) | (widths["right"] < road.right - 0.01)
    if not narrowed.any():
        return road
    survey.repairs.append(f"Narrowed {narrowed.sum() * road.spacing:.0f} m of road on the inside of tight bends.")
    return dataclasses.replace(road, left=widths["left"], right=widths["right"])
