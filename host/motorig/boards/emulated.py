"""What the host needs from an emulated board. The bench provides them through the `motorig.emulators` entry points."""

from typing import Protocol

from motorig.boards.port import Port
from motorig.boards.settings import HandlebarSettings, SensorsSettings
from motorig.controls import Controls
from motorig.plugins import load_plugin
from motorig.signals import Signals


class EmulatedBoard(Protocol):
    @property
    def port(self) -> Port: ...

    def touch(self, controls: Controls) -> None:
        """Do to the levers or the bar what a rider's hands would."""

    def tick(self) -> None:
        """Let one period pass for the board and its plant."""

    def close(self) -> None: ...


def emulate_board(kind: str, settings: HandlebarSettings | SensorsSettings, signals: Signals) -> EmulatedBoard:
    board: EmulatedBoard = load_plugin("emulators", kind)(settings, signals)
    return board
