"""The arithmetic of delay: putting a board's clock on the host's, and summing up."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.ndimage import minimum_filter1d

from motorig.signals import Floats

SYNC_WINDOW = 250  # samples: short enough that 100 ppm of drift is 25 µs


def percentiles_ms(delays_s: ArrayLike) -> dict[str, float]:
    p50, p99, most = 1e3 * np.percentile(np.asarray(delays_s), [50, 99, 100])
    return {"p50_ms": float(p50), "p99_ms": float(p99), "max_ms": float(most)}


def on_host_clock(board_times: Floats, arrivals: Floats, least_transit_s: float) -> Floats:
    """When each sample was taken.

    Arrival less board time is the clocks' offset plus the transit. The quickest sample in a window took
    `least_transit_s`, which gives the offset. The window looks ahead, since emulated boards lose time with the host.
    """
    lead = arrivals - board_times
    floor = minimum_filter1d(lead, SYNC_WINDOW, origin=-(SYNC_WINDOW // 2), mode="nearest")
    taken: Floats = board_times + floor - least_transit_s
    return taken
