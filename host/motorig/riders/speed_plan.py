"""The speed that a rider chooses for each station of a road."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter1d

from motorig.signals import Floats
from motorig.units import GRAVITY
from motorig.world.road import Road

SMOOTHING = 6.0  # m; a rider does not follow every kink of a surveyed line


@dataclass(frozen=True)
class Style:
    top_speed: float = 40.0  # m/s
    cornering: float = 5.8  # m/s² sideways
    acceleration: float = 3.0
    braking: float = 4.0
    # Steer torque rolls a bike at a rate that falls with the square of its speed: rate = agility × torque / speed².
    agility: float = 6.7
    roll_torque: float = 7.0  # N m that the plan spends on rolling in and out
    max_torque: float = 18.0  # N m, below the handlebar's cap


def seen_curvature(road: Road) -> Floats:
    mode = "wrap" if road.closed else "nearest"
    return np.asarray(gaussian_filter1d(road.curvature, SMOOTHING / road.spacing, mode=mode))


def plan_speeds(road: Road, style: Style) -> Floats:
    curvature = seen_curvature(road)
    tightening = np.abs(np.gradient(curvature, road.spacing)) + 1e-12
    in_bends = np.sqrt(style.cornering / (np.abs(curvature) + 1e-12))
    # lean changes at speed³ × tightening / g, and the arms must keep up with that
    rolling_in = (style.agility * style.roll_torque * GRAVITY / tightening) ** 0.2
    speeds = np.minimum(np.minimum(in_bends, rolling_in), style.top_speed).tolist()

    count = len(speeds)
    stretches = range(2 * count if road.closed else count - 1)

    def reach(source: int, target: int, most: float) -> None:
        leaning = min(speeds[source] ** 2 * abs(curvature[source]) / style.cornering, 0.9)
        gained = 2 * most * (1 - leaning**2) * road.spacing
        speeds[target] = min(speeds[target], math.sqrt(speeds[source] ** 2 + gained))

    for index in reversed(stretches):
        reach((index + 1) % count, index % count, style.braking)
    for index in stretches:
        reach(index % count, (index + 1) % count, style.acceleration)
    return np.array(speeds)
