"""Whoever is at the rig during a calibration: a person at a terminal, or for an emulated board a stand-in."""

from typing import Protocol

from motorig.boards.arming import await_enter, say_on_terminal
from motorig.boards.attached import AttachedBoards
from motorig.controls import Controls
from motorig.errors import InputError

STAND_IN_TICKS = 500


class Operator(Protocol):
    def say(self, text: str) -> None: ...

    def ask(self, text: str, hands: Controls | None = None, bar: float | None = None) -> None:
        """Returns once it is done. `hands` and `bar` say the same as `text`; with no `bar` it is let go."""


class Person:
    def __init__(self, boards: AttachedBoards) -> None:
        self._boards = boards
        self.say = say_on_terminal

    def ask(self, text: str, hands: Controls | None = None, bar: float | None = None) -> None:
        self.say(f"{text} Then press Enter.")
        if not await_enter(self._boards):
            raise InputError("The input ended, so nothing more was saved. Run this from a terminal.")


class StandIn:
    def __init__(self, boards: AttachedBoards) -> None:
        self._boards = boards
        self.say = say_on_terminal

    def ask(self, text: str, hands: Controls | None = None, bar: float | None = None) -> None:
        self.say(f"{text} (emulated)")
        for board in self._boards.emulated.values():
            board.touch(hands or Controls())
            board.turn_to(bar)
        for _ in range(STAND_IN_TICKS):
            self._boards.wait()


def operator_for(boards: AttachedBoards) -> Operator:
    return Person(boards) if boards.real else StandIn(boards)
