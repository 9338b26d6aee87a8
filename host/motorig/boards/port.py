"""Byte streams to boards, real or emulated."""

from typing import Protocol

import serial

from motorig.errors import RigError


class Port(Protocol):
    """Never blocks. Raises OSError once the board is gone."""

    def read(self) -> bytes: ...
    def write(self, data: bytes) -> None: ...
    def close(self) -> None: ...


class SerialPort:
    def __init__(self, name: str) -> None:
        try:
            self._serial = serial.Serial(name, 115200, timeout=0, write_timeout=0, exclusive=True)
        except OSError as error:
            raise RigError(
                f"Cannot open {name}: {error}. Check the cable, your rights, and that no other program has the port."
            ) from None

    def read(self) -> bytes:
        data = b""
        while chunk := self._serial.read(4096):
            data += chunk
        return data

    def write(self, data: bytes) -> None:
        # pyserial spins on a full buffer even with no write timeout, so leave a board that is not reading alone
        if self._serial.out_waiting < 1024:
            self._serial.write(data)

    def close(self) -> None:
        self._serial.close()
