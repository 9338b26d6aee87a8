"""The handlebar's tick in real MicroPython: through the native module, beside the same arithmetic in Python."""

import json
import math
import os
import subprocess
from pathlib import Path

import pytest

from motorig.boards.firmware import write_firmware
from motorig.boards.framing import Encoder
from motorig.boards.gains import handlebar_gains, handlebar_limits
from motorig.boards.schema import MESSAGES
from motorig.boards.settings import HandlebarSettings
from motorig_hil.micropython.interpreter import micropython_path

PROGRAM = Path(__file__).with_name("tick_in_micropython.py")
HOMING_TICKS, BATCH_TICKS, BATCHES = 80, 30, 200  # a batch lasts as long as one command may


def frame(name, words, sequence=0, tick=0):
    return Encoder().encode(MESSAGES[name].id, sequence, 1000 * tick, words).hex()


def job():
    settings = HandlebarSettings(driver="pwm")
    values = {
        "handlebar_limits": handlebar_limits(settings),
        "handlebar_gains": handlebar_gains(settings),
        "handlebar_command": {"nonce": 7, "angle": 0.001, "rate": 0.01, "torque": 1, "coupling": 1},
    }
    packed = {name: MESSAGES[name].pack(**fields) for name, fields in values.items()}
    packed["handlebar_calibration"] = settings.calibration.to_words()
    homing = "".join(frame(name, words) for name, words in packed.items())
    batches = []
    for batch in range(BATCHES):
        first = batch * BATCH_TICKS
        frames = "" if batch else frame("arm", [7, 0], tick=HOMING_TICKS)
        frames += frame("handlebar_command", packed["handlebar_command"], batch + 1, HOMING_TICKS + first)
        batches.append([frames, [round(40 * math.sin(t / 20)) % 65536 for t in range(first, first + BATCH_TICKS)]])
    words = {field: packed[name][index] for name in packed for field, index in MESSAGES[name].index.items()}
    return {"words": words, "supply": 2291, "homing": [homing, [0] * HOMING_TICKS], "batches": batches}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("firmware")
    write_firmware("unix", folder)
    (folder / "job.json").write_text(json.dumps(job()))

    def run_side(side):
        command = [micropython_path(), "-X", "heapsize=16M", PROGRAM, side, folder / "job.json"]
        return json.loads(subprocess.check_output(command, env={**os.environ, "MICROPYPATH": str(folder)}))

    return run_side


def measure(benchmark, run, side, other):
    benchmark.extra_info["seconds"], duties = benchmark.pedantic(run, [side], rounds=3)
    assert duties == run(other)[1]
    assert max(duties[-500:]) - min(duties[-500:]) > 200


@pytest.mark.benchmark(group="firmware")
def test_native_tick(benchmark, run):
    measure(benchmark, run, "native", "python")


@pytest.mark.benchmark(group="firmware")
def test_micropython_tick(benchmark, run):
    measure(benchmark, run, "python", "native")
