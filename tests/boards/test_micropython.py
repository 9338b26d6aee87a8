"""The real firmware in real MicroPython."""

import subprocess

import numpy as np
import pytest
from motorig_hil._plants import ffi

from motorig.boards.native import unix_target, write_firmware
from motorig.faults import FaultError
from motorig_hil.micropython.chip import MicroPythonChip
from motorig_hil.micropython.interpreter import micropython_path


def test_ten_seconds_match_the_simulated_boards_bit_for_bit(ride_fast):
    (_, simulated), (summary, real) = (ride_fast(boards=boards, seconds=10) for boards in ("sim", "micropython"))
    assert summary["faults"] == []
    assert np.ptp(real["handlebar/torque/estimate"]) > 5
    assert np.ptp(real["sensors/throttle"]) > 0.2
    for name, values in simulated.items():
        assert np.array_equal(values, real[name]), name


@pytest.mark.parametrize("role", ["handlebar", "sensors"])
def test_a_tick_that_allocates_is_caught(role, tmp_path):
    write_firmware(unix_target(), tmp_path)
    source = tmp_path / f"{role}.py"
    source.write_text(source.read_text().replace("io = self.io", "io = [self.io][0]"))
    chip = MicroPythonChip(role, tmp_path)
    with pytest.raises(FaultError, match="MemoryError"):
        chip.tick(ffi.new("hil_wires *"))
    chip.close()


def test_the_module_refuses_a_short_buffer(tmp_path):
    write_firmware(unix_target(), tmp_path)
    program = "import motorig_core as c; c.sensors_tick(bytearray(8), bytearray(64), None)"
    result = subprocess.run([micropython_path(), "-c", program], cwd=tmp_path, capture_output=True, text=True)
    assert "ValueError: buffer is too short" in result.stdout + result.stderr
