"""The Pico's `rp2`, at the level of the registers that the edge-counting program leaves."""

from array import array

import wires
from pico_machine import Pin

_ENCODER_A = 2


def asm_pio(**settings: object) -> object:
    return lambda program: program


class StateMachine:
    def __init__(self, number: int, program: object, in_base: Pin, jmp_pin: Pin) -> None:
        self._on_channel_a = in_base.number == _ENCODER_A

    def active(self, running: bool) -> None:
        pass

    def exec(self, instruction: int) -> None:
        pass

    def get(self, registers: array) -> None:
        # going forward, the edges alternate: A leading, then B lagging
        count = wires.words[wires.ENCODER]
        registers[0] = -((count + 1) >> 1) & 0xFFFF if self._on_channel_a else 0
        registers[1] = 0 if self._on_channel_a else -(count >> 1) & 0xFFFF
