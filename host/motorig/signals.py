"""The one way to declare a signal: all of a ride's signals share one row of numbers, which is published each tick."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

MAX_SIGNALS = 1024

Floats = NDArray[np.float64]


class Signals:
    def __init__(self) -> None:
        self.units: dict[str, str] = {}  # by name, in the row's order
        self._values = np.zeros(MAX_SIGNALS)
        self._index: dict[str, int] = {}

    def declare(self, prefix: str, units: Mapping[str, str]) -> Floats:
        """Add `prefix/name` for each name. Write their values, in this order, to the array that is returned."""
        start = len(self.units)
        for name, unit in units.items():
            path = f"{prefix}/{name}" if prefix else name
            if path in self.units or len(self.units) == MAX_SIGNALS:
                raise ValueError(f"cannot declare '{path}': it exists, or there are {MAX_SIGNALS} signals already")
            self._index[path] = len(self.units)
            self.units[path] = unit
        return self._values[start : len(self.units)]

    @property
    def row(self) -> Floats:
        return self._values[: len(self.units)]

    def __getitem__(self, name: str) -> float:
        return float(self._values[self._index[name]])


def xyz(name: str, unit: str) -> dict[str, str]:
    return {f"{name}/{axis}": unit for axis in "xyz"}
