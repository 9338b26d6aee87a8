"""Counts all four edges of a quadrature encoder in PIO."""

from array import array

import rp2
from machine import Pin

_PUSH_X, _PUSH_Y = 0x4020, 0x4040  # "in x, 32" and "in y, 32", encoded here because assembling allocates


# mypy: disable-error-code="name-defined"
# ruff: noqa: F821
@rp2.asm_pio(autopush=True, push_thresh=32)
def count_edges() -> None:
    """Each edge of one channel lowers x if it leads the other channel, and y if it lags. PIO cannot count up."""
    label("low")
    wait(1, pin, 0)
    jmp(pin, "rose_second")
    jmp(x_dec, "high")
    jmp("high")
    label("rose_second")
    jmp(y_dec, "high")
    label("high")
    wait(0, pin, 0)
    jmp(pin, "fell_first")
    jmp(y_dec, "low")
    jmp("low")
    label("fell_first")
    jmp(x_dec, "low")


class Quadrature:
    def __init__(self, pin_a: int, pin_b: int) -> None:
        a, b = Pin(pin_a, Pin.IN, Pin.PULL_UP), Pin(pin_b, Pin.IN, Pin.PULL_UP)
        self._edges_of_a = rp2.StateMachine(0, count_edges, in_base=a, jmp_pin=b)
        self._edges_of_b = rp2.StateMachine(1, count_edges, in_base=b, jmp_pin=a)
        self._registers = array("H", [0, 0])  # a whole word could be too big for a small integer
        self._edges_of_a.active(True)
        self._edges_of_b.active(True)

    def _lead(self, edges: rp2.StateMachine) -> int:
        edges.exec(_PUSH_X)
        edges.exec(_PUSH_Y)
        edges.get(self._registers)
        return self._registers[1] - self._registers[0]

    def count(self) -> int:
        """Rises when A leads B, and wraps at 16 bits."""
        return (self._lead(self._edges_of_a) - self._lead(self._edges_of_b)) & 0xFFFF
