"""Emulated boards: a chip, wired to a plant."""

from collections.abc import Callable
from typing import Any, Protocol

from motorig.boards.port import Port
from motorig.boards.settings import HandlebarSettings, SensorsSettings
from motorig.controls import Controls
from motorig.signals import Signals
from motorig_hil._plants import ffi
from motorig_hil.micropython.chip import MicroPythonChip
from motorig_hil.plants.bar import BarPlant
from motorig_hil.plants.levers import LeverPlant
from motorig_hil.sim import SimChip

CLOCK_PERIOD_US = 1 << 30


class Chip(Protocol):
    @property
    def port(self) -> Port: ...
    @property
    def tick(self) -> Callable[[Any], None]: ...
    def close(self) -> None: ...


class Board:
    def __init__(
        self, make_chip: Callable[[str], Chip], settings: HandlebarSettings | SensorsSettings, signals: Signals
    ) -> None:
        self.plant = BarPlant(settings, signals) if isinstance(settings, HandlebarSettings) else LeverPlant(settings)
        self.chip = make_chip("handlebar" if isinstance(settings, HandlebarSettings) else "sensors")
        self.port = self.chip.port
        self.wires = ffi.new("hil_wires *")

    def touch(self, controls: Controls) -> None:
        self.plant.touch(controls)

    def tick(self) -> None:
        wires = self.wires
        self.plant.step(wires)
        wires.time_us = (wires.time_us + 1000) % CLOCK_PERIOD_US
        self.chip.tick(wires)

    def close(self) -> None:
        self.port.close()
        self.chip.close()


def sim_board(settings: HandlebarSettings | SensorsSettings, signals: Signals) -> Board:
    return Board(SimChip, settings, signals)


def micropython_board(settings: HandlebarSettings | SensorsSettings, signals: Signals) -> Board:
    return Board(MicroPythonChip, settings, signals)
