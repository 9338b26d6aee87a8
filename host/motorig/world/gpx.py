"""Reads the tracks, or else the routes, of a GPX file."""

import math
import re
from collections.abc import Sequence
from pathlib import Path

import gpxpy
import numpy as np
from gpxpy.geo import Location
from gpxpy.gpx import GPX, GPXException, GPXXMLSyntaxException

from motorig.errors import InputError
from motorig.files.text import MEGABYTE, read_text
from motorig.signals import Floats
from motorig.world.survey import DEFAULT_HALF_WIDTH, Survey

MAX_BYTES = 20 * MEGABYTE
LONGEST_NAME = 60
EQUATOR_RADIUS, FLATTENING = 6_378_137.0, 1 / 298.257223563  # WGS 84
HIGHEST = 1e5  # m; anything beyond is a logger's mark for "no height"


def _parse(path: Path) -> GPX:
    text = read_text(path, MAX_BYTES).strip()
    if "<!ENTITY" in text:  # a few lines of these can expand to gigabytes
        raise InputError("declares XML entities, which GPX does not use. Export it again as plain GPX.", path)
    try:
        return gpxpy.parse(re.sub(r"^<\?xml[^>]*>", "", text))  # the text is decoded already
    except GPXXMLSyntaxException as error:
        line = getattr(error.__cause__, "position", [None])[0]
        raise InputError(f"is cut short or is not XML ({error.__cause__}). Export it again.", path, line) from None
    except (GPXException, ValueError, RecursionError) as error:
        raise InputError(f"is not valid GPX ({str(error)[:120]}). Mend that value, or export it again.", path) from None


def east_and_north(latitude: Floats, longitude: Floats) -> Floats:
    """Metres, on the plane that touches the Earth at the middle point. The angles are in radians."""
    squared = FLATTENING * (2 - FLATTENING)
    radius = EQUATOR_RADIUS / np.sqrt(1 - squared * np.sin(latitude) ** 2)
    middle = np.argsort(latitude)[len(latitude) // 2]
    turned, from_axis = longitude - longitude[middle], radius * np.cos(latitude)
    outward, polar = from_axis * np.cos(turned), radius * (1 - squared) * np.sin(latitude)
    north = polar * np.cos(latitude[middle]) - outward * np.sin(latitude[middle])
    return np.column_stack([from_axis * np.sin(turned), north - north[middle]])


def read_gpx(path: Path) -> Survey:
    gpx = _parse(path)
    parts: list[Sequence[Location]] = [each.points for track in gpx.tracks for each in track.segments if each.points]
    parts = parts or [route.points for route in gpx.routes if route.points]
    if not parts:
        raise InputError("has no track or route points. Export a track or a route, not only waypoints.", path)
    fixes = np.array([(at.latitude, at.longitude, at.elevation) for part in parts for at in part], float)
    for index in np.flatnonzero(~(np.abs(fixes[:, :2]) <= (90, 180)).all(axis=1)):
        raise InputError(
            f"point {index + 1} has lat {fixes[index, 0]:g} and lon {fixes[index, 1]:g}. "
            "They must be degrees, within ±90 and ±180.",
            path,
        )

    heights = np.where(np.abs(fixes[:, 2]) < HIGHEST, fixes[:, 2], math.nan)
    widths = np.full((len(fixes), 2), DEFAULT_HALF_WIDTH)
    points = np.column_stack([east_and_north(*np.radians(fixes[:, :2]).T), heights, widths])
    names = [*(track.name for track in gpx.tracks), *(route.name for route in gpx.routes), gpx.name]
    name = "".join(filter(str.isprintable, " ".join(next(filter(None, names), "").split())))
    survey = Survey(path, name[:LONGEST_NAME] or path.stem, points, by_satellite=True)
    if len(parts) > 1:
        widest = survey.steps[np.cumsum([len(part) for part in parts[:-1]]) - 1].max()
        survey.repairs.append(f"Joined {len(parts)} segments, across gaps of up to {widest:.0f} m.")
    without_fix = (fixes[:, 0] == 0) & (fixes[:, 1] == 0)  # what some loggers write before they find the satellites
    if without_fix.mean() < 0.1:
        survey.drop(without_fix, "empty position")
    return survey
