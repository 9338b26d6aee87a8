"""Runs of a vehicle outside a ride, which keep every tick of its signals."""

import numpy as np

from motorig.errors import InputError
from motorig.lab.experiment import Setup
from motorig.signals import Floats, Signals
from motorig.units import TICK_HZ


def refuse_boards(setup: Setup) -> None:
    if setup.boards or setup.bench:
        raise InputError("This experiment runs on the host alone. Leave out --boards and --bench.")


class Log:
    def __init__(self, signals: Signals) -> None:
        """Its first row is the signals as they are now."""
        self._live, self.units = signals.row, {"time": "s", **signals.units}
        self._rows = [self._live.copy()]

    @property
    def time(self) -> float:
        return (len(self._rows) - 1) / TICK_HZ

    def tick(self) -> None:
        self._rows.append(self._live.copy())

    def columns(self) -> dict[str, Floats]:
        times = np.arange(len(self._rows)) / TICK_HZ
        return dict(zip(self.units, [times, *np.array(self._rows).T], strict=True))
