"""A board's chip, played by the firmware in a MicroPython process.

Its USB port is a pty. Its pins are a pair of pipes: one exchange is one tick, so a run is deterministic.
"""

import os
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from motorig.boards.native import unix_target, write_firmware
from motorig.boards.port import SerialPort
from motorig.faults import FaultError
from motorig_hil._plants import ffi
from motorig_hil.micropython.interpreter import micropython_path

SHIMS = Path(__file__).with_name("shims")
WIRES_BYTES = ffi.sizeof("hil_wires")


class MicroPythonChip:
    def __init__(self, role: str, firmware: Path | None = None) -> None:
        interpreter = micropython_path()
        self._role = role
        self._folder = tempfile.TemporaryDirectory(prefix="motorig-")
        if firmware is None:
            firmware = Path(self._folder.name)
            write_firmware(unix_target(), firmware)

        board_end, host_end = os.openpty()
        os.set_blocking(board_end, False)
        self.port_name = os.ttyname(host_end)
        self.port = SerialPort(self.port_name)
        os.close(host_end)
        board_inputs, self._inputs = os.pipe()
        self._outputs, board_outputs = os.pipe()
        self._process = subprocess.Popen(
            [interpreter, SHIMS / "boot.py", firmware, role, str(board_inputs), str(board_outputs)],
            stdin=board_end,
            stdout=board_end,
            stderr=subprocess.PIPE,
            pass_fds=(board_inputs, board_outputs),
            start_new_session=True,  # Ctrl-C is for the ride, which then releases the bar through this board
        )
        for descriptor in (board_end, board_inputs, board_outputs):
            os.close(descriptor)
        self._read_outputs()  # booted

    def tick(self, wires: Any) -> None:
        buffer = ffi.buffer(wires)
        try:
            os.write(self._inputs, buffer)
        except BrokenPipeError:
            raise self._crash() from None
        buffer[:] = self._read_outputs()

    def _read_outputs(self) -> bytes:
        outputs = os.read(self._outputs, WIRES_BYTES)
        if len(outputs) != WIRES_BYTES:
            raise self._crash()
        return outputs

    def _crash(self) -> FaultError:
        last_words = self._process.communicate()[1].decode(errors="replace")
        return FaultError(self._role, "firmware_crashed", f"MicroPython ended.\n{last_words}")

    def close(self) -> None:
        with self._process:
            self._process.kill()
        os.close(self._inputs)
        os.close(self._outputs)
        self._folder.cleanup()
