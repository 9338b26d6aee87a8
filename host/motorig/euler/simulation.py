"""Checks a model, runs it here or on a board, and returns its signals."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from motorig.errors import InputError
from motorig.euler.model import Model
from motorig.euler.program import Program, Words
from motorig.euler.step_check import StepAdvice, check_step
from motorig.signals import Floats

MAX_STEPS = 50_000_000
MAX_ROWS = 20_000

# Gives this many rows of a program's outputs.
Runner = Callable[[Program, int], Words]


@dataclass(frozen=True)
class Simulation:
    signals: dict[str, Floats]  # `time` first
    units: dict[str, str]
    advice: StepAdvice


def simulate(model: Model, step_s: float, seconds: float, runner: Runner = Program.run) -> Simulation:
    """It has a row for each step, or for every so many if there would be over MAX_ROWS."""
    if not (step_s > 0 and 1 <= seconds / step_s <= MAX_STEPS):
        raise InputError(f"{seconds:g} s in steps of {step_s:g} s must be 1 to {MAX_STEPS:,} steps. Change either.")
    if not model.rates:
        raise InputError("Nothing in the model changes. Give it a state, and drive that.")
    advice, steps = check_step(model, step_s, seconds), round(seconds / step_s)
    steps_per_row = -(-steps // MAX_ROWS)
    program = Program(model, step_s, steps_per_row)
    rows = program.scaled(runner(program, steps // steps_per_row + 1))
    times = np.arange(len(rows)) * steps_per_row / (1 / step_s)
    units = {"time": "s"} | {name: unit for name, (_, unit) in model.outputs.items()}
    return Simulation(dict(zip(units, [times, *rows.T], strict=True)), units, advice)
