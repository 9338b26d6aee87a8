"""A board's chip, played by the shared C in this process."""

import struct
from functools import partial
from typing import Any

from motorig._core import ffi, lib

from motorig.boards.firmware import firmware_version
from motorig_hil import _plants


class SimChip:
    """Its flash holds the calibration and nothing else."""

    def __init__(self, role: str, board_id: bytes, wires: Any, calibration_file: bytes | None) -> None:
        self._role, self._id, self._wires = role, board_id, wires
        self.calibration_file = calibration_file
        self.memory = ffi.new(f"mr_{role} *")
        self.io = ffi.new(f"mr_{role}_io *")
        self._board = ffi.addressof(self.memory, "board")
        self._link = ffi.addressof(self._board, "link")
        self._bytes = ffi.new("uint8_t[]", lib.MR_QUEUE_FRAMES * lib.MR_MAX_FRAME_BYTES)
        self._buffer = ffi.buffer(self._bytes)
        self._transmit = partial(lib.mr_link_transmit, self._link, self._bytes, len(self._bytes))
        self._unread = b""
        tick = _plants.ffi.cast("void (*)(void)", int(ffi.cast("uintptr_t", ffi.addressof(lib, f"mr_{role}_tick"))))
        self._tick = partial(getattr(_plants.lib, f"hil_sim_{role}"), tick, self.memory, self.io, wires)
        self.boot()

    def boot(self) -> None:
        for zeroed in (ffi.buffer(self.memory), ffi.buffer(self.io)):
            zeroed[:] = bytes(len(zeroed))
        board = self.io.board
        board.boot_id, board.firmware = self._wires.random, int(firmware_version(), 16)
        board.id_high, board.id_low = struct.unpack(">ii", self._id)
        board.has_file = self.calibration_file is not None
        self._unread = b""
        self.write((self.calibration_file or b"")[: lib.MR_MAX_FRAME_BYTES] + b"\0")

    def tick(self) -> None:
        if request := self._tick():
            if request == lib.MR_REQUEST_SAVE:
                self.calibration_file = self._buffer[: lib.mr_board_calibration_file(self._board, self._bytes)]
            self.io.board.request = lib.MR_REQUEST_NONE  # there is no prompt to leave for
        if self._unread:
            self.write(b"")

    def read(self) -> bytes:
        data: bytes = self._buffer[: self._transmit()]
        return data

    def write(self, data: bytes) -> None:
        """What the board has no room for waits, as it would in USB's buffers."""
        if self._unread or not lib.mr_link_receive(self._link, data, len(data)):
            unread, block = self._unread + data, lib.MR_BLOCK_BYTES
            while unread and lib.mr_link_receive(self._link, unread, min(block, len(unread))):
                unread = unread[block:]
            self._unread = unread

    def close(self) -> None:
        pass
