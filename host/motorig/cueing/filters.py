"""Linear filters, stepped exactly for an input that is held over each period."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import expm

from motorig.signals import Floats

TransferFunction = tuple[ArrayLike, ArrayLike]  # numerator and denominator, highest power first


class FilterBank:
    """Strictly proper filters side by side, each with its own input."""

    def __init__(self, filters: list[TransferFunction], period: float) -> None:
        order = sum(np.size(denominator) - 1 for _, denominator in filters)
        continuous = np.zeros((order + len(filters),) * 2)
        self._output = np.zeros((len(filters), order))
        start = 0
        for index, (numerator, denominator) in enumerate(filters):
            above, below = np.atleast_1d(numerator), np.atleast_1d(denominator)
            end = start + len(below) - 1
            # controllable canonical form
            continuous[start:end, start:end] = np.eye(end - start, k=-1)
            continuous[start, start:end] = -below[1:] / below[0]
            continuous[start, order + index] = 1
            self._output[index, end - len(above) : end] = above / below[0]
            start = end
        self._transition = expm(continuous * period)[:order]
        self._state_and_input = np.zeros(order + len(filters))
        self._order = order

    def step(self, inputs: ArrayLike) -> Floats:
        self._state_and_input[self._order :] = inputs
        state = self._state_and_input[: self._order] = self._transition @ self._state_and_input
        return np.asarray(self._output @ state)
