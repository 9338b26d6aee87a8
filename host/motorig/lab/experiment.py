"""What `motorig lab NAME` needs from the module `motorig.lab.NAME`.

It has a `Settings` class called `Parameters`, whose defaults are the paper's, and `run(parameters, setup) -> Outcome`.
"""

import importlib
import pkgutil
from dataclasses import dataclass, field
from pathlib import Path
from types import ModuleType

import numpy as np
from matplotlib.figure import Figure

from motorig import lab
from motorig.errors import InputError, suggestion
from motorig.signals import Floats
from motorig.telemetry.stream import Json, Sink, new_header


@dataclass(frozen=True)
class Setup:
    """Where a model that can run on a board does so."""

    boards: str | None = None
    bench: Path | None = None


@dataclass
class Outcome:
    signals: dict[str, Floats]  # of one length, with `time` first
    units: dict[str, str]
    summary: Json
    text: str  # the summary, for a person
    figures: list[Figure] = field(default_factory=list)
    failed: bool = False

    def play(self, sink: Sink, about: Json) -> None:
        """Put it out as a ride would, so that it can be recorded or exported like one."""
        times = self.signals["time"]
        step = float(times[1] - times[0]) if len(times) > 1 else 1.0
        sink.begin({**new_header(step), **about, "signals": {name: self.units.get(name, "") for name in self.signals}})
        sink.rows(np.column_stack(list(self.signals.values())).astype(float))
        sink.end(self.summary)


def load_experiment(name: str) -> ModuleType:
    names = {found.name for found in pkgutil.iter_modules(lab.__path__) if not found.ispkg} - {"experiment"}
    if name not in names:
        raise InputError(f"There is no experiment called '{name}'. {suggestion(name, names)}")
    return importlib.import_module(f"{lab.__name__}.{name}")
