"""The building blocks of Aiple's table 1. The mechanical ones serve for translation and for rotation alike."""

from motorig.errors import InputError
from motorig.euler.model import Expression, Model, Value
from motorig.units import GRAVITY


class _Store:
    """Its level changes by what is applied to it, over its size."""

    def __init__(self, model: Model, name: str, unit: str, size: float, limit: float, start: float) -> None:
        if not size > 0:
            raise InputError(f"The inertia, inductance or capacitance of {name} is {size:g}, but must be above 0.")
        self._model, self._size = model, size
        self._level = model.state(name, unit, limit, start)

    def apply(self, effort: Value) -> None:
        self._model.drive(self._level, effort / self._size)


class Inertia(_Store):
    """A mass, to which forces are applied, or with `unit="rad"` a rotor. It has a position if that has a limit."""

    def __init__(
        self,
        model: Model,
        name: str,
        inertia: float,
        *,
        speed_limit: float,
        position_limit: float | None = None,
        unit: str = "m",
        speed: float = 0.0,
        position: float = 0.0,
    ) -> None:
        super().__init__(model, f"{name}/speed", f"{unit}/s", inertia, speed_limit, speed)
        self.speed = self._level
        if position_limit is not None:
            self.position = model.state(f"{name}/position", unit, position_limit, position)
            model.drive(self.position, self.speed)


class Inductor(_Store):
    """Apply the voltage across it."""

    def __init__(self, model: Model, name: str, inductance: float, *, limit: float, current: float = 0.0) -> None:
        super().__init__(model, f"{name}/current", "A", inductance, limit, current)
        self.current = self._level


class Capacitor(_Store):
    """Apply the current into it."""

    def __init__(self, model: Model, name: str, capacitance: float, *, limit: float, voltage: float = 0.0) -> None:
        super().__init__(model, f"{name}/voltage", "V", capacitance, limit, voltage)
        self.voltage = self._level


def weight(mass: float) -> float:
    """The force, with up positive."""
    return -mass * GRAVITY


def spring(stiffness: float, position: Expression, rest: Value = 0.0) -> Expression:
    return -stiffness * (position - rest)


def damper(damping: float, speed: Expression) -> Expression:
    return -damping * speed


def drag(factor: float, speed: Expression) -> Expression:
    """The factor is half the air's density, times the drag coefficient and the area."""
    return -factor * speed * abs(speed)


def contact(stiffness: float, damping: float, gap: Expression, gap_rate: Expression) -> Expression:
    """A spring and a damper that act once the gap has closed, and only ever push."""
    return (spring(stiffness, gap) + damper(damping, gap_rate)).at_least(0).where(-gap)


def resistor(resistance: float, current: Expression) -> Expression:
    """The voltage that it takes."""
    return resistance * current


def motor(torque_constant: float, current: Expression) -> Expression:
    """The torque that it gives."""
    return torque_constant * current


def generator(voltage_constant: float, speed: Expression) -> Expression:
    """The voltage that it gives."""
    return voltage_constant * speed
