"""The handlebar board: encoder and potentiometer in, motor driver out."""

from machine import ADC, UART, Pin

import layout
import motorig_core as core
import pins
from board import Board
from quadrature import Quadrature


class Handlebar(Board):
    def __init__(self) -> None:
        self.enable = Pin(pins.DRIVER_ENABLE, Pin.OUT, value=0)
        super().__init__(core.HANDLEBAR_BYTES, layout.HANDLEBAR_WORDS)
        self.encoder = Quadrature(pins.ENCODER_A, pins.ENCODER_B)
        self.pot = ADC(Pin(pins.STEERING_POT))
        self.driver = UART(0, 115200, tx=Pin(pins.DRIVER_TX), rx=Pin(pins.DRIVER_RX))
        self.packet = bytearray(10)

    def tick(self) -> None:
        io = self.io
        io[layout.HANDLEBAR_ENCODER] = self.encoder.count()
        io[layout.HANDLEBAR_POT] = self.pot.read_u16() >> 4
        core.handlebar_tick(self.memory, io, self.packet)
        self.driver.write(self.packet)
        self.enable.value(io[layout.HANDLEBAR_ENABLE])

    def make_safe(self) -> None:
        self.enable.value(0)


def main() -> None:
    Handlebar().run()
