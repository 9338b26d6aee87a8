"""The sensor board: four levers and four switches in; a wind fan and a shaker out."""

from machine import PWM, Pin

import layout
import motorig_core as core
import pins
from board import Board
from mcp3208 import Mcp3208

EFFECTS_HZ = 25_000  # what four-wire fans expect


class Sensors(Board):
    def __init__(self, version: int) -> None:
        self.fan = PWM(Pin(pins.FAN), freq=EFFECTS_HZ, duty_u16=0)
        self.shaker = PWM(Pin(pins.SHAKER), freq=EFFECTS_HZ, duty_u16=0)
        super().__init__(core.SENSORS_BYTES, layout.SENSORS_WORDS, version)
        self.levers = Mcp3208()
        switches = (pins.SHIFT_UP, pins.SHIFT_DOWN, pins.STARTER, pins.RUN_SWITCH)
        self.switches = [Pin(number, Pin.IN, Pin.PULL_UP) for number in switches]

    def tick(self) -> None:
        io = self.io
        for index in range(4):
            io[layout.SENSORS_THROTTLE + index] = self.levers.read(index)
            io[layout.SENSORS_SHIFT_UP + index] = self.switches[index].value()
        core.sensors_tick(self.memory, io, None)
        self.fan.duty_u16(io[layout.SENSORS_FAN])
        self.shaker.duty_u16(io[layout.SENSORS_SHAKER])

    def make_safe(self) -> None:
        self.fan.duty_u16(0)
        self.shaker.duty_u16(0)


def main(version: int) -> None:
    Sensors(version).run()
