"""The otoliths and the semicircular canals, as linear models.

The time constants are those of Murgovski, "Vehicle modelling and washout filter tuning for the Chalmers Vehicle
Simulator" (2007), as github.com/ZiGaMi/StewardPlatformEvaluation gives them.
"""

from functools import reduce

import numpy as np

from motorig.signals import Floats

TransferFunction = tuple[Floats, Floats]  # numerator and denominator, highest power first

THRESHOLDS = np.array([0.17, 0.17, 0.28, *np.radians([3.0, 3.6, 2.6])])  # m/s² along x, y and z, then rad/s about them


def _lags(*seconds: float) -> Floats:
    return np.asarray(reduce(np.convolve, ([time_constant, 1.0] for time_constant in seconds), np.ones(1)))


def _canal(long_s: float, short_s: float = 0.1, adaptation_s: float = 30.0) -> TransferFunction:
    return np.array([long_s * adaptation_s, 0.0, 0.0]), _lags(long_s, short_s, adaptation_s)


OTOLITH: TransferFunction = (0.4 * _lags(13.2), _lags(5.33, 0.66))
SENSES = (OTOLITH, OTOLITH, OTOLITH, _canal(6.1), _canal(5.3), _canal(10.2))  # by axis
