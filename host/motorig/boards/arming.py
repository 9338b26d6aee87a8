"""The one way to bring a rig to life. Hardware needs a deliberate act by someone who is at the rig."""

import os
import sys
import threading
from collections.abc import Callable
from contextlib import suppress

from motorig.boards.attached import AttachedBoards
from motorig.boards.direction import check_directions
from motorig.boards.link import BoardLink
from motorig.faults import FaultError

PATIENCE_S = 120.0
HELD_S = 0.05  # longer than a contact bounces

Say = Callable[[str], None]


def say_on_terminal(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def await_enter(boards: AttachedBoards) -> bool:
    """False if the input has ended. The boards are served meanwhile, or their reports would pile up."""
    typed: list[bytes] = []

    def read_line() -> None:
        with suppress(OSError):  # unbuffered, so that a thread left waiting here cannot hold up the exit
            while b"\n" not in typed and (byte := os.read(0, 1)):
                typed.append(byte)

    reader = threading.Thread(target=read_line, daemon=True)
    reader.start()
    while reader.is_alive():
        boards.wait()
    return b"\n" in typed


def _await_position(boards: AttachedBoards, link: BoardLink, in_position: Callable[[], bool], switch: str) -> None:
    start = since = link.board_time
    while link.board_time - since < HELD_S:
        if link.board_time - start > PATIENCE_S:
            raise FaultError(link.role, "not_armed", f"Nobody worked the {switch} in {PATIENCE_S:g} s. Start again.")
        link.idle(boards.wait, 0.001)
        if not in_position():
            since = link.board_time


def _await_flick(boards: AttachedBoards, link: BoardLink, is_on: Callable[[], bool], switch: str, say: Say) -> None:
    """A switch that was left on arms nothing."""
    say(f"To arm: close the throttle, centre the bar and hold it loosely, then turn the {switch} off and on.")
    _await_position(boards, link, lambda: not is_on(), switch)
    _await_position(boards, link, is_on, switch)


def await_consent(boards: AttachedBoards, say: Say = say_on_terminal) -> None:
    """At the rig's own switch or, if no real board has one, at this terminal. Never over the network."""
    if boards.sensors and "sensors" in boards.real:
        sensors = boards.sensors.link
        _await_flick(boards, sensors, lambda: sensors["run_switch"] > 0, "run switch", say)
    elif boards.handlebar and "handlebar" in boards.real:
        handlebar = boards.handlebar.link
        _await_flick(boards, handlebar, lambda: not handlebar["raw_stop"], "stop switch", say)
    else:
        say("To arm: see that everyone is clear of the rig or seated, then press Enter.")
        if not await_enter(boards):
            raise FaultError("rider", "not_armed", "There is no terminal at which to arm. Start motorig from one.")


def arm_boards(boards: AttachedBoards, *, consented: bool = False) -> None:
    """Check, get consent for a real board unless that has been done, and arm. Or else raise FaultError."""
    boards.require_calibration()
    if boards.real and not consented:
        await_consent(boards)
    if boards.handlebar:
        _check_rider(boards)
        check_directions(boards.handlebar, boards.wait)
    _check_rider(boards)
    if boards.handlebar:
        boards.handlebar.arm(boards.wait)


def _check_rider(boards: AttachedBoards) -> None:
    if boards.sensors:
        link = boards.sensors.link
        link.check()
        if not link["run_switch"]:
            raise FaultError(link.role, "run_switch", "The run switch is off. Switch it on, and start again.")
        if link["throttle"] > 0:
            advice = "The throttle is open. Close it and start again. If it is closed, run `motorig calibrate`."
            raise FaultError(link.role, "throttle_open", advice)
