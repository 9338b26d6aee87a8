"""Small physical models, composed in Python and stepped in fixed point by shared/euler.c, here or on a board."""

from motorig.euler.blocks import (
    Capacitor,
    Inductor,
    Inertia,
    contact,
    damper,
    drag,
    generator,
    motor,
    resistor,
    spring,
    weight,
)
from motorig.euler.model import Expression, Model
from motorig.euler.simulation import simulate

__all__ = [
    "Capacitor", "Expression", "Inductor", "Inertia", "Model", "contact", "damper", "drag", "generator", "motor",
    "resistor", "simulate", "spring", "weight",
]  # fmt: skip
