"""The rear unit's length against the swing arm's angle."""

import numpy as np

from motorig.signals import Floats
from motorig.vehicles.motorcycle.parts import Shock

FITTED_RANGE = 0.2  # rad each way, which is past the stops


def shock_length(shock: Shock, angle: Floats) -> Floats:
    """A positive angle lifts the wheel. Points are complex numbers, x + iz."""
    pivot, mount, unit_end = (
        complex(*point) for point in (shock.swing_arm_pivot, shock.frame_mount, shock.lower_mount)
    )
    swing = np.exp(-1j * angle)
    if shock.linkage is None:
        return np.asarray(abs(pivot + (unit_end - pivot) * swing - mount))

    linkage = shock.linkage
    rocker, rod_end, rod_start = (
        complex(*point) for point in (linkage.rocker_pivot, linkage.rod_on_rocker, linkage.rod_on_swing_arm)
    )
    arm, rod = abs(rod_end - rocker), abs(rod_end - rod_start)
    side = np.sign(((rod_end - rocker) * (rod_start - rocker).conjugate()).imag)

    # the rocker turns until the rod has its length again
    span = pivot + (rod_start - pivot) * swing - rocker
    opening = np.arccos(np.clip((arm**2 + abs(span) ** 2 - rod**2) / (2 * arm * abs(span) + 1e-12), -1, 1))
    turn = np.exp(1j * (np.angle(span) + side * opening - np.angle(rod_end - rocker)))
    return np.asarray(abs(rocker + (unit_end - rocker) * turn - mount))


def leverage(shock: Shock) -> float:
    """m by which the unit shortens for each rad of the swing arm, at rest."""
    before, after = shock_length(shock, np.array([-1e-5, 1e-5]))
    return float(before - after) / 2e-5


def shock_polynomial(shock: Shock, terms: int) -> list[float]:
    angles = FITTED_RANGE * np.cos(np.linspace(0, np.pi, 41))
    return [float(term) for term in np.polynomial.polynomial.polyfit(angles, shock_length(shock, angles), terms - 1)]
