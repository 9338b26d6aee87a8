"""Finds real boards by asking each port who is there, so that roles follow the boards and not the cables."""

import os
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from serial.tools import list_ports

from motorig.boards.link import PATIENCE_TICKS, BoardLink, Hello
from motorig.boards.port import SerialPort
from motorig.boards.settings import AUTO_PORT, BoardSettings
from motorig.errors import RigError
from motorig.signals import Signals
from motorig.units import TICK_S

MICROPYTHON_ON_PICO = (0x2E8A, 0x0005)  # USB vendor and product


@dataclass(frozen=True)
class Found:
    port: SerialPort
    hello: Hello


def sleep_a_tick() -> None:
    time.sleep(TICK_S)


def pico_ports() -> list[str]:
    return sorted(port.device for port in list_ports.comports() if (port.vid, port.pid) == MICROPYTHON_ON_PICO)


def candidate_ports(boards: Iterable[BoardSettings]) -> list[str]:
    """Other people's devices are left alone: only Picos, and the ports that the user has named."""
    names = (name for board in boards for name in (pico_ports() if board.port == AUTO_PORT else [board.port]))
    return list({os.path.realpath(name): name for name in names}.values())


def ask_who(port: SerialPort, ticks: int = PATIENCE_TICKS) -> Hello | None:
    return BoardLink("handlebar", port, Signals()).ping(sleep_a_tick, ticks)  # every role answers alike


def _choose(wanted: BoardSettings, found: Sequence[Found], troubles: Sequence[str]) -> Found:
    matches = [each for each in found if each.hello.role == wanted.role and wanted.id in (None, each.hello.id)]
    if len(matches) == 1:
        return matches[0]
    seen = [f"{each.port.name} is the {each.hello.role} board {each.hello.id}." for each in matches or found]
    if matches:
        advice = f"Unplug one, or write its id under [{wanted.role}] in the bench file."
        raise RigError(" ".join([f"{len(matches)} boards claim the role '{wanted.role}'.", *seen, advice]))
    details = [*seen, *troubles] or ["No Pico with MicroPython is plugged in. Check the cable, or run `motorig flash`."]
    raise RigError(" ".join([f"Found no {wanted.role} board{f' with id {wanted.id}' if wanted.id else ''}.", *details]))


def find_boards(wanted: Sequence[BoardSettings], ports: Sequence[str] | None = None) -> dict[str, Found]:
    """By role. The caller closes their ports."""
    opened: list[SerialPort] = []
    found: list[Found] = []
    troubles: list[str] = []
    chosen: dict[str, Found] = {}
    try:
        for name in candidate_ports(wanted) if ports is None else ports:
            try:
                opened.append(SerialPort(name))
                if hello := ask_who(opened[-1]):
                    found.append(Found(opened[-1], hello))
                else:
                    troubles.append(f"{name} does not answer: run `motorig flash`.")
            except RigError as error:
                troubles.append(str(error))
        chosen = {board.role: _choose(board, found, troubles) for board in wanted}
    finally:
        for port in set(opened) - {each.port for each in chosen.values()}:
            port.close()
    return chosen
