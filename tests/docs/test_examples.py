import re
import subprocess
import sys
from pathlib import Path

import motorig

EXAMPLES = Path(__file__).parents[2] / "examples"


def printed_number(name, *arguments):
    result = subprocess.run([sys.executable, EXAMPLES / name, *arguments], capture_output=True, text=True, check=True)
    return float(re.search(r": (-?[\d.]+)", result.stdout)[1])


def test_a_push_to_the_left_leans_the_bike_to_the_right():
    assert printed_number("own_rider.py") > 2


def test_accelerating_tilts_the_nose_up():
    assert printed_number("own_cueing.py") > 0.5


def test_the_top_speed_of_a_recording(ride_fast, tmp_path):
    _, signals = ride_fast(seconds=0.3, start_speed=15, boards="none", out=tmp_path / "a.mcap")
    assert printed_number("read_recording.py", tmp_path / "a.mcap") == round(signals["vehicle/speed"].max(), 1)


def test_every_public_name_loads():
    assert sorted(motorig._HOMES) == sorted(motorig.__all__)
    assert all(getattr(motorig, name) for name in motorig.__all__)
