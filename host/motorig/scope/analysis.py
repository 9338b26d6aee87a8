"""Trigger and spectrum."""

import numpy as np
from scipy.signal import periodogram

from motorig.signals import Floats


def between(times: Floats, start: float, end: float) -> slice:
    """With a sample to spare at each end, so that a line reaches the edge."""
    first, last = np.searchsorted(times, [start, end])
    return slice(max(first - 1, 0), last + 1)


def crossings(times: Floats, values: Floats, level: float, rising: bool) -> Floats:
    above = (values - level) * (1 if rising else -1)
    found: Floats = times[1:][(above[:-1] < 0) & (above[1:] >= 0)]
    return found


def amplitude_spectrum(values: Floats, step_s: float) -> tuple[Floats, Floats]:
    """Of the part after the last gap. A flat-top window shows a sine's amplitude wherever it falls between bins."""
    gaps = np.flatnonzero(~np.isfinite(values))
    values = values[gaps[-1] + 1 :] if len(gaps) else values
    if len(values) < 16:
        return np.empty(0), np.empty(0)
    frequencies, power = periodogram(values, 1 / step_s, "flattop", scaling="spectrum")
    return frequencies[1:], np.sqrt(2 * power[1:])
