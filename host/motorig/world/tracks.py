"""The built-in tracks, and the choice between them and a file."""

import math
from collections.abc import Callable
from pathlib import Path

import numpy as np
from scipy.integrate import cumulative_trapezoid

from motorig.errors import InputError, suggestion
from motorig.world.centreline import read_centreline
from motorig.world.road import road_through
from motorig.world.world import World, plane_world, road_world


def oval(straight: float = 140.0, easing: float = 70.0, radius: float = 60.0, half_width: float = 6.0) -> World:
    """Two straights and two bends, eased into each other so that a rider has time to lean."""
    arc = math.pi * radius - easing
    corners = np.cumsum([0, straight / 2, easing, arc, easing, straight / 2])
    along = np.linspace(0, corners[-1], 2001)
    heading = cumulative_trapezoid(np.interp(along, corners, [0, 0, 1, 1, 0, 0]) / radius, along, initial=0)
    half = cumulative_trapezoid(np.exp(1j * heading), along, initial=0)
    lap = np.concatenate([half[:-1:20], half[-1] - half[:-1:20]])
    widths, level = np.full(len(lap), half_width), np.zeros(len(lap))
    points = np.column_stack([lap.real, lap.imag, level])
    return road_world("oval", road_through(points, widths, widths, level, closed=True))


TRACKS: dict[str, Callable[[], World]] = {"flat": plane_world, "oval": oval}


def load_world(track: str) -> World:
    if track in TRACKS:
        return TRACKS[track]()
    path = Path(track)
    if not path.suffix and not path.exists():
        raise InputError(f"There is no track or file called '{track}'. {suggestion(track, TRACKS)}")
    return road_world(path.stem, read_centreline(path))
