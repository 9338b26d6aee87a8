"""Whether the Euler method is safe for a model at a step: from its modes, and from a trial run."""

import math
from dataclasses import dataclass

import numpy as np

from motorig.errors import InputError
from motorig.euler.model import Model, Node
from motorig.euler.program import Program
from motorig.signals import Floats

STEPS_PER_TIME_CONSTANT = 100  # Aiple's rule of thumb
SAMPLED_STATES = 2000
LIGHT_DAMPING = 0.01
TOLERATED_GROWTH = 1.1  # over the whole run, of a mode that should not grow


@dataclass(frozen=True)
class StepAdvice:
    time_constants_s: list[float]  # where the model is quickest
    recommended_step_s: float | None  # None if nothing in the model has a time constant
    largest_stable_step_s: float | None

    def __str__(self) -> str:
        if self.recommended_step_s is None:
            return "The model has no time constant, so any step is stable."
        constants = ", ".join(f"{constant:.3g} s" for constant in self.time_constants_s)
        stable = f", and up to {self.largest_stable_step_s:.3g} s is stable" if self.largest_stable_step_s else ""
        return f"Time constants: {constants}. A step of {self.recommended_step_s:.1g} s is recommended{stable}."


def _slopes(model: Model, values: Floats, states: list[int]) -> Floats:
    """Each node's derivative by each state, at each sample. A switch counts as it stands, not as a jump."""
    slopes = np.zeros((len(model.nodes), len(states), values.shape[1]))
    for index, node in enumerate(model.nodes):
        if node.operation == "state":
            slopes[index, states.index(index)] = 1
        else:
            a, b = values[node.a[0]] * node.a[1], values[node.b[0]] * node.b[1]
            by_a, by_b = _partials(node, a, b)
            slopes[index] = by_a * node.a[1] * slopes[node.a[0]] + by_b * node.b[1] * slopes[node.b[0]]
    return slopes


def _partials(node: Node, a: Floats, b: Floats) -> tuple[Floats | float, Floats | float]:
    match node.operation:
        case "sum":
            return 1.0, 1.0
        case "lesser" | "greater":
            first = ((a < b) == (node.operation == "lesser")).astype(float)
            return first, 1 - first
        case "product":
            return b, a
        case "quotient":
            return 1 / b, -a / b**2
        case "sine":
            return np.cos(a + node.value), 0.0
        case "gate":
            return 0.0, (a > 0).astype(float)
    return 0.0, 0.0


def _trial(program: Program, steps: int) -> Floats:
    """Every node's value at times spread over the run, up to an overflow."""
    samples, count = [], len(program.units)
    for stride in np.diff(np.linspace(0, steps, min(steps, SAMPLED_STATES) + 1).round(), prepend=0):
        program.advance(int(stride))
        if program.overflow():
            break
        samples.append(list(program.memory.values[0:count]))
    values: Floats = (np.array(samples) * program.units).T
    return values


def check_step(model: Model, step_s: float, seconds: float) -> StepAdvice:
    """Raises InputError if the step is unstable, or if a state would overflow."""
    program, steps = Program(model, step_s), round(seconds / step_s)
    states = [index for index, node in enumerate(model.nodes) if node.operation == "state"]
    slopes = _slopes(model, _trial(program, steps), states)
    rates = [program.rates.get(state, (0, 0.0)) for state in states]
    jacobians = np.array([slopes[node] * factor for node, factor in rates]).transpose(2, 0, 1)
    modes = np.linalg.eigvals(jacobians).astype(complex)
    modes[np.abs(modes) * seconds < 1e-3] = 0

    quickest = np.abs(modes[np.abs(modes).max(axis=1).argmax()])
    constants = sorted({float(f"{1 / rate:.4g}") for rate in quickest if rate})
    largest = _largest_stable_step(modes[(modes != 0) & (modes.real <= 1e-9 * np.abs(modes))], seconds)
    advice = StepAdvice(constants, constants[0] / STEPS_PER_TIME_CONSTANT if constants else None, largest)
    if largest is not None and step_s >= largest:
        raise InputError(f"A step of {step_s:g} s is unstable. {advice}")
    if overflow := program.overflow():
        raise InputError(f"{overflow}, and would overflow. Widen that range, or drive the model less hard.")
    return advice


def _largest_stable_step(modes: Floats, seconds: float) -> float | None:
    """|1 + hλ| must not pass 1. No step does that for an undamped mode, so such a mode may grow a little."""
    decay, size = -modes.real, np.abs(modes)
    allowance = np.where(decay < LIGHT_DAMPING * size, math.log(TOLERATED_GROWTH) / seconds, 0.0)
    return float((2 * (decay + allowance) / size**2).min()) if len(modes) else None
