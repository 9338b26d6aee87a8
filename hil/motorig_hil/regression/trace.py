"""Every signal of a case, a row for each tick."""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from motorig.signals import Floats
from motorig.telemetry.recorder import Recorder
from motorig.telemetry.stream import Json, new_header
from motorig.units import TICK_S


class Trace:
    """`trace[name]` is a signal. `ms` is when each of its samples was taken, from the start of this stretch."""

    def __init__(self, units: dict[str, str], rows: Sequence[Floats], ms: Sequence[float]) -> None:
        self.units, self.ms = units, np.array(ms, dtype=float)
        self._table = np.array(rows).reshape(len(rows), len(units))

    def __getitem__(self, name: str) -> Floats:
        return self._table[:, list(self.units).index(name)]

    def first(self, happened: NDArray[np.bool_]) -> float:
        """In ms, or infinity if it never did."""
        return float(self.ms[happened.argmax()]) if happened.any() else math.inf

    def for_good(self, holds: NDArray[np.bool_]) -> float:
        """The time in ms from which it holds to the end, or infinity."""
        return self.first(np.logical_and.accumulate(holds[::-1])[::-1])

    def save(self, path: Path, about: Json) -> None:
        """As a recording, for `motorig scope` and `motorig export`."""
        names = [name for name in self.units if name != "time"]
        units = {"time": "s"} | {name: self.units[name] for name in names}
        recorder = Recorder(path)
        recorder.begin({**new_header(TICK_S), "signals": units, **about})
        recorder.rows(np.column_stack([self.ms / 1000, *(self[name] for name in names)]))
        recorder.end(about)
