"""The rows that the scope can draw: the last minute of a ride, or all of a recording."""

import copy
from collections.abc import Sequence
from typing import Protocol, Self

import numpy as np

from motorig.signals import Floats
from motorig.telemetry.recording import Recording

KEPT_S = 60.0
SPARE_SHARE = 0.1  # so that old rows are moved out only now and then


class Rows(Protocol):
    units: dict[str, str]
    step_s: float

    def columns(self, names: Sequence[str]) -> list[Floats]:
        """A gap is one row of NaN, with a time."""


def with_gaps_marked(batch: Floats, previous_time: float, step_s: float) -> Floats:
    times = np.concatenate([[previous_time], batch[:, 0]])
    gaps = np.flatnonzero(np.diff(times) > 1.5 * step_s)
    if not len(gaps):
        return batch
    marks = np.full((len(gaps), batch.shape[1]), np.nan)
    marks[:, 0] = times[gaps] + step_s
    return np.insert(batch, gaps, marks, axis=0)


class History:
    def __init__(self, units: dict[str, str], step_s: float) -> None:
        self.units, self.step_s = units, step_s
        self._index = {name: at for at, name in enumerate(units)}
        self._kept = round(KEPT_S / step_s)
        self._table = np.empty((len(units), round(self._kept * (1 + SPARE_SHARE))))
        self._filled = 0

    def append(self, batch: Floats) -> None:
        previous = self._table[0, self._filled - 1] if self._filled else batch[0, 0]
        batch = with_gaps_marked(batch, previous, self.step_s)[-self._kept :]
        if self._filled + len(batch) > self._table.shape[1]:
            staying = self._kept - len(batch)
            for column in self._table:
                column[:staying] = column[self._filled - staying : self._filled]
            self._filled = staying
        self._table[:, self._filled : self._filled + len(batch)] = batch.T
        self._filled += len(batch)

    def columns(self, names: Sequence[str]) -> list[Floats]:
        return [self._table[self._index[name], : self._filled] for name in names]

    def newest(self, name: str) -> float:
        return float(self._table[self._index[name], self._filled - 1]) if self._filled and name in self._index else 0.0

    def frozen(self) -> Self:
        snapshot = copy.copy(self)
        snapshot._table = self._table[:, : self._filled].copy()
        return snapshot


class RecordedRows:
    """Reads a signal from the file when it is first drawn, so that a long recording need not fit in memory."""

    def __init__(self, recording: Recording) -> None:
        self.recording, self.units, self.step_s = recording, recording.units, recording.step_s
        self._loaded: dict[str, Floats] = {}

    def columns(self, names: Sequence[str]) -> list[Floats]:
        if missing := [name for name in dict.fromkeys(names) if name not in self._loaded]:
            wanted = list(dict.fromkeys(["time", *missing]))
            table = np.concatenate([np.empty((0, len(wanted))), *self.recording.batches(wanted)])
            table = with_gaps_marked(table, 0.0, self.step_s)
            self._loaded |= {name: column.copy() for name, column in zip(wanted, table.T, strict=True)}
        return [self._loaded[name] for name in names]
