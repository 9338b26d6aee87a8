"""Runs an Euler model where the user chose, and turns the result into an experiment's outcome."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict

from matplotlib.figure import Figure

from motorig.errors import InputError, suggestion
from motorig.euler.model import Model
from motorig.euler.simulation import Simulation, simulate
from motorig.lab.experiment import Outcome, Setup
from motorig.lab.small.board import board_runner
from motorig.plots import new_figure
from motorig.signals import Floats
from motorig.telemetry.stream import Json

BOARDS = ("sim", "micropython")


def run_model(model: Model, step_s: float, seconds: float, setup: Setup) -> Simulation:
    if setup.boards not in (None, *BOARDS):
        raise InputError(f"--boards cannot be '{setup.boards}'. {suggestion(setup.boards or '', BOARDS)}")
    return simulate(model, step_s, seconds, board_runner(setup))


def outcome(result: Simulation, summary: Json, text: str, figure: Figure) -> Outcome:
    return Outcome(result.signals, result.units, summary | asdict(result.advice), f"{text}\n{result.advice}", [figure])


def stacked(result: Simulation, title: str, rows: Sequence[Sequence[str]], exact: Mapping[str, Floats]) -> Figure:
    figure, axes = new_figure(len(rows), title=title, share_x=True)
    time = result.signals["time"]
    for plot, names in zip(axes, rows, strict=True):
        for name in names:
            plot.plot(time, result.signals[name], label=name)
        for name in (name for name in names if name in exact):
            plot.plot(time, exact[name], "k--", linewidth=0.8, label="exact")
        plot.set_ylabel(result.units[names[0]])
        plot.legend()
    axes[-1].set_xlabel("time (s)")
    return figure
