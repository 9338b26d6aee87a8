"""The sensor board: throttle, clutch and both brakes."""

import layout
import motorig_core as core
from board import Board
from mcp3208 import Mcp3208


class Sensors(Board):
    def __init__(self) -> None:
        super().__init__(core.SENSORS_BYTES, layout.SENSORS_WORDS)
        self.levers = Mcp3208()

    def tick(self) -> None:
        io = self.io
        io[layout.SENSORS_THROTTLE] = self.levers.read(0)
        io[layout.SENSORS_CLUTCH] = self.levers.read(1)
        io[layout.SENSORS_FRONT_BRAKE] = self.levers.read(2)
        io[layout.SENSORS_REAR_BRAKE] = self.levers.read(3)
        core.sensors_tick(self.memory, io, None)


def main() -> None:
    Sensors().run()
