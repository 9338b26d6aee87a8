"""Where the wheels of a running gear are."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

SIDES = {"left": 1, "right": -1}


class Wheel(NamedTuple):
    name: str
    x: float  # m, in the carrier's axes
    z: float
    radius: float
    patch: float = 0.0  # m of the band that it presses on soil


@dataclass(frozen=True)
class Gear:
    """The left side's. The right is its mirror image."""

    name: str
    carrier: str  # a body; any but the hull has a hinge of the same name
    y: float
    width: float
    wheels: list[Wheel]  # on the ground's side, from the rear
    rollers: tuple[Wheel, ...] = ()  # only a track has them
    mass_per_roller: float = 0.0  # kg of the band's upper run


def wheels_along_band(rear: Wheel, front: Wheel, count: int, radius: float, name: str, side: int) -> list[Wheel]:
    """Evenly spaced between the end wheels, just inside the lower run (`side` -1) or the upper (1)."""
    taper = (rear.radius - front.radius) / (front.x - rear.x)
    outward = np.array([taper, side * math.sqrt(1 - taper**2)])
    ends = [(wheel.x, wheel.z) + (wheel.radius - radius) * outward for wheel in (rear, front)]
    places = np.linspace(ends[0], ends[1], count + 2)[1:-1].tolist()
    patch = (front.x - rear.x) / (count + 1)
    return [Wheel(f"{name}{number}", x, z, radius, patch) for number, (x, z) in enumerate(places, start=1)]
