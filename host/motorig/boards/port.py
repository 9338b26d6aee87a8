"""Byte streams to boards, real or emulated."""

import errno
import os
import select
from typing import Protocol

import serial

from motorig.errors import RigError

MAX_UNSENT_BYTES = 1024


class Port(Protocol):
    """Never blocks. Raises OSError once the board is gone."""

    def read(self) -> bytes: ...
    def write(self, data: bytes) -> None: ...
    def close(self) -> None: ...


def explain_open_error(name: str, error: OSError) -> RigError:
    if error.errno == errno.EACCES or "PermissionError" in str(error):
        advice = "You may not use it, or another program has it. On Linux, join the group dialout and log in again."
    elif error.errno in (errno.EAGAIN, errno.EBUSY):
        advice = "Another program has it, perhaps another motorig. End that first."
    elif error.errno == errno.ENOENT or "FileNotFoundError" in str(error):  # on Windows pyserial keeps only the text
        advice = 'There is no such port. Check the cable, or write port = "auto" in the bench file.'
    else:
        advice = f"{error}. Check the cable, and that this is a serial port."
    return RigError(f"Cannot open {name}. {advice}")


class SerialPort:
    def __init__(self, name: str) -> None:
        self.name = name
        try:
            self._serial = serial.Serial(name, 115200, timeout=0, write_timeout=0, exclusive=True)
        except OSError as error:
            raise explain_open_error(name, error) from None

    def read(self) -> bytes:
        data: bytes = self._serial.read(1 << 16)
        return data

    def write(self, data: bytes) -> None:
        # With no timeout pyserial spins on a full buffer, so leave a board that is not reading alone.
        if self._serial.out_waiting < MAX_UNSENT_BYTES and self._has_room():
            self._serial.write(data)

    def _has_room(self) -> bool:
        """A pty reports no queue, but does say when it is full."""
        return os.name != "posix" or bool(select.select([], [self._serial], [], 0)[1])

    def close(self) -> None:
        self._serial.close()
