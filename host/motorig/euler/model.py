"""A model as a graph of arithmetic. The range of every node follows from the ranges of the states and inputs."""

import math
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from motorig.errors import InputError

Operation = Literal["held", "state", "sum", "lesser", "greater", "product", "quotient", "sine", "gate", "after"]
Term = tuple[int, float]  # a node, and a factor on it
Value: TypeAlias = "Expression | float"
ONE = 0  # the node that is always 1


@dataclass
class Node:
    operation: Operation
    low: float
    high: float
    a: Term = (ONE, 0.0)
    b: Term = (ONE, 0.0)
    value: float = 0.0  # where a state or an input starts, a sine's phase, or when a switch closes
    name: str = ""


@dataclass
class Expression:
    """A weighted sum of nodes, so that adding and scaling cost nothing until the result is needed."""

    model: "Model" = field(repr=False)
    factors: dict[int, float]

    def __add__(self, other: Value) -> "Expression":
        factors = dict(self.factors)
        for node, factor in self.model.lift(other).factors.items():
            factors[node] = factors.get(node, 0.0) + factor
        return Expression(self.model, factors)

    def __mul__(self, other: Value) -> "Expression":
        if not isinstance(other, Expression):
            return Expression(self.model, {node: factor * other for node, factor in self.factors.items()})
        (a, first), (b, second) = self.model.term(self), self.model.term(other)
        corners = [x * y for x in self.model.bounds((a, 1)) for y in self.model.bounds((b, 1))]
        low = max(min(corners), 0) if a == b else min(corners)
        return self.model.add(Node("product", low, max(corners), (a, 1), (b, 1))) * (first * second)

    def __truediv__(self, other: Value) -> "Expression":
        if not isinstance(other, Expression):
            return self * (1 / other)
        top, bottom = self.model.term(self), self.model.term(other)
        if (least := self.model.bounds(bottom)[0]) <= 0:
            raise InputError("A divisor could be zero or negative. Keep it positive with .at_least().")
        most = max(map(abs, self.model.bounds(top))) / least
        return self.model.add(Node("quotient", -most, most, top, bottom))

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> "Expression":
        return self * -1

    def __sub__(self, other: Value) -> "Expression":
        return self + -other

    def __rsub__(self, other: float) -> "Expression":
        return -self + other

    def __abs__(self) -> "Expression":
        return self.at_least(-self)

    def _pick(self, operation: Operation, other: Value) -> "Expression":
        a, b = self.model.term(self), self.model.term(other)
        low, high = map(min if operation == "lesser" else max, self.model.bounds(a), self.model.bounds(b))
        return self.model.add(Node(operation, low, high, a, b))

    def at_least(self, other: Value) -> "Expression":
        return self._pick("greater", other)

    def at_most(self, other: Value) -> "Expression":
        return self._pick("lesser", other)

    def within(self, magnitude: float) -> "Expression":
        return self.at_least(-magnitude).at_most(magnitude)

    def sin(self, phase: float = 0.0) -> "Expression":
        return self.model.add(Node("sine", -1, 1, self.model.term(self), value=phase))

    def cos(self) -> "Expression":
        return self.sin(math.pi / 2)

    def where(self, positive: "Expression") -> "Expression":
        """This while `positive` is, and zero otherwise."""
        condition, (node, factor) = self.model.term(positive, plain=True), self.model.term(self)
        low, high = self.model.bounds((node, 1))
        return self.model.add(Node("gate", min(low, 0), max(high, 0), condition, (node, 1))) * factor


class Model:
    def __init__(self) -> None:
        self.nodes = [Node("held", 1, 1, value=1)]
        self.rates: dict[int, Expression] = {}  # by state
        self.outputs: dict[str, tuple[Term, str]] = {}  # by signal, with its unit
        self._sums: dict[tuple[Term, Term], int] = {}

    def add(self, node: Node) -> Expression:
        self.nodes.append(node)
        return Expression(self, {len(self.nodes) - 1: 1.0})

    def lift(self, value: Value) -> Expression:
        return value if isinstance(value, Expression) else Expression(self, {ONE: value})

    def bounds(self, term: Term) -> list[float]:
        node, factor = self.nodes[term[0]], term[1]
        return sorted([node.low * factor, node.high * factor])

    def term(self, value: Value, plain: bool = False) -> Term:
        """The value as one node. If `plain`, with a positive factor."""
        terms = [term for term in self.lift(value).factors.items() if term[1]] or [(ONE, 0.0)]
        if not all(math.isfinite(factor) for _, factor in terms):
            raise InputError("A model's parameters must be finite numbers.")
        total, *rest = terms
        for term in rest or [(ONE, 0.0)] * (plain and total[1] <= 0):
            if (total, term) not in self._sums:
                low, high = (x + y for x, y in zip(self.bounds(total), self.bounds(term), strict=True))
                self._sums[total, term] = len(self.nodes)
                self.add(Node("sum", low, high, total, term))
            total = self._sums[total, term], 1.0
        return total

    def _variable(self, operation: Operation, name: str, unit: str, limit: float, start: float) -> Expression:
        if not abs(start) < limit < math.inf:
            raise InputError(f"{name} starts at {start:g}, outside its range of ±{limit:g} {unit}. Widen the range.")
        return self.output(name, unit, self.add(Node(operation, -limit, limit, value=start, name=name)))

    def state(self, name: str, unit: str, limit: float, start: float = 0.0) -> Expression:
        """A signal that is integrated, and stays within ±limit. Its rate is the sum of what `drive` gives it."""
        return self._variable("state", name, unit, limit, start)

    def input(self, name: str, unit: str, limit: float, start: float = 0.0) -> Expression:
        """A signal that can be set between steps."""
        return self._variable("held", name, unit, limit, start)

    def drive(self, state: Expression, rate: Value) -> None:
        node, factor = self.term(state)
        if self.nodes[node].operation != "state" or factor != 1:
            raise InputError("Only what `state` returned can be driven.")
        self.rates[node] = self.lift(rate) + self.rates.get(node, 0.0)

    def after(self, seconds: float) -> Expression:
        """0, and from then on 1."""
        return self.add(Node("after", 0, 1, value=seconds))

    def output(self, name: str, unit: str, value: Expression) -> Expression:
        if name in self.outputs or name == "time":
            raise InputError(f"The model has a signal called '{name}' already. Choose another name.")
        self.outputs[name] = self.term(value), unit
        return value
