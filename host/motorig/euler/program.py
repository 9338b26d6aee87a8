"""A model in fixed point: the memory that shared/euler.c steps."""

import math

import numpy as np
from numpy.typing import NDArray

from motorig._core import ffi, lib
from motorig.boards.fixed import ONE as INTEGRATOR_STEPS
from motorig.boards.fixed import to_coef
from motorig.errors import InputError
from motorig.euler.model import Model, Node, Term
from motorig.signals import Floats

FULL_SCALE = 2**31
HEADROOM = 1.001  # so that rounding cannot carry a sum past its range

Words = NDArray[np.int32]


class Program:
    def __init__(self, model: Model, step_s: float, steps_per_row: int = 1) -> None:
        self.model, self.step_s = model, step_s
        self.rates = {state: model.term(rate) for state, rate in model.rates.items()}
        if len(model.nodes) > lib.MR_EULER_NODES or len(model.outputs) > lib.MR_EULER_OUTPUTS:
            raise InputError(
                f"The model has {len(model.nodes)} operations and {len(model.outputs)} signals, but a board holds "
                f"{lib.MR_EULER_NODES} and {lib.MR_EULER_OUTPUTS}. Simplify it."
            )
        self.memory = memory = ffi.new("mr_euler *")
        self.units: list[float] = []  # what one count of each node is worth
        for node in model.nodes:
            self.units.append(self._unit(node))
        for index, node in enumerate(model.nodes):
            self._encode(index, node)
        terms = [term for term, _ in model.outputs.values()]
        self._output_nodes = {name: node for name, (node, _) in zip(model.outputs, terms, strict=True)}
        self._output_units = np.array([self.units[node] * factor for node, factor in terms])
        memory.outputs = [node for node, _ in terms]
        memory.node_count, memory.output_count, memory.steps_per_row = len(model.nodes), len(terms), steps_per_row
        self.advance(0)

    def _unit(self, node: Node) -> float:
        if node.operation == "product":
            return self.units[node.a[0]] * self.units[node.b[0]] * FULL_SCALE
        if node.operation == "gate":
            return self.units[node.b[0]]
        if node.operation in ("sine", "after"):
            return 2 / FULL_SCALE
        reach = max(-node.low, node.high) or 1.0
        return reach * (1 if node.operation == "state" else HEADROOM) / FULL_SCALE

    def _coefficient(self, term: Term, unit: float, node: Node) -> int:
        try:
            return to_coef(self.units[term[0]] * term[1] / unit)
        except (ValueError, OverflowError):
            what = node.name or f"a {node.operation}"
            raise InputError(
                f"The range of {what} is too small for what feeds it. Widen it, or cut the step."
            ) from None

    def _encode(self, index: int, node: Node) -> None:
        code, unit = self.memory.nodes[index], self.units[index]
        code.operation = getattr(lib, f"MR_EULER_{node.operation.upper()}")
        code.a, code.b = node.a[0], node.b[0]
        match node.operation:
            case "held":
                self._write(index, node.value)
            case "state":
                self._write(index, node.value)
                rate = self.rates.get(index, node.a)
                code.a, code.ka = rate[0], self._coefficient(rate, unit / self.step_s, node)
            case "sum" | "lesser" | "greater":
                code.ka, code.kb = self._coefficient(node.a, unit, node), self._coefficient(node.b, unit, node)
            case "quotient":
                code.ka = self._coefficient(node.a, unit * self.units[node.b[0]] * node.b[1] * FULL_SCALE, node)
            case "sine":
                code.ka = self._coefficient(node.a, math.tau / 2**32, node)
                code.kb = (round(node.value / math.tau * 2**32) + 2**31) % 2**32 - 2**31
            case "after":
                code.ka = min(max(round(node.value / self.step_s), 0), FULL_SCALE - 1)

    def _write(self, index: int, value: float) -> None:
        counts = min(max(value / self.units[index], 1 - FULL_SCALE), FULL_SCALE - 1)
        self.memory.values[index], self.memory.integrators[index] = round(counts), round(counts * INTEGRATOR_STEPS)

    def __setitem__(self, name: str, value: float) -> None:
        """Set an input or a state."""
        self._write(self._output_nodes[name], value)

    def advance(self, steps: int) -> None:
        lib.mr_euler_advance(self.memory, steps)

    def read(self) -> Floats:
        """The outputs now."""
        outputs: Floats = self._output_units * [self.memory.values[node] for node in self._output_nodes.values()]
        return outputs

    def run(self, rows: int) -> Words:
        words = np.empty(rows * len(self._output_units), np.int32)
        lib.mr_euler_run(self.memory, ffi.from_buffer("int32_t[]", words), len(words))
        return words

    def scaled(self, words: Words) -> Floats:
        rows: Floats = words.reshape(-1, len(self._output_units)) * self._output_units
        return rows

    def to_bytes(self) -> bytes:
        return bytes(ffi.buffer(self.memory))

    def overflow(self) -> str | None:
        """Says which state left its range first, if any has."""
        if not self.memory.saturations:
            return None
        node = self.model.nodes[self.memory.first_saturated]
        limit = f"±{node.high:g} {self.model.outputs[node.name][1]}"
        return f"{node.name} leaves its range of {limit} after {(self.memory.saturated_at_step + 1) * self.step_s:g} s"
