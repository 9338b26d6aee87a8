import csv
import subprocess
import sys

import numpy as np
import pytest

from motorig.telemetry.recording import Recording


def test_a_ride_is_recorded_and_exported_with_a_row_for_each_tick(motorig, tmp_path):
    summary = motorig("ride", "--fast", "--seconds", 0.5, "--json").json
    assert {"laps", "seconds", "distance_m", "falls", "off_track_s", "faults"} <= set(summary)
    motorig("export", summary["recording"], "ride.csv")
    header, *rows = csv.reader((tmp_path / "ride.csv").read_text().splitlines())
    recorded = Recording(tmp_path / summary["recording"]).arrays()
    assert header[0] == "time"
    assert len(rows) == 500
    assert np.array_equal(np.array(rows, float).T, [recorded[name] for name in header])


def test_the_wall_clock_rides_the_same_ride_as_lock_step(motorig, tmp_path):
    motorig("ride", "--seconds", 1, "--out", "wall.mcap")
    motorig("ride", "--seconds", 1, "--out", "fast.mcap", "--fast")
    wall, fast = (Recording(tmp_path / name).arrays() for name in ("wall.mcap", "fast.mcap"))
    for name in ("time", "vehicle/position/x", "vehicle/speed", "handlebar/torque/request"):
        assert np.array_equal(wall[name], fast[name]), name


@pytest.mark.parametrize(
    ("flag", "value", "content", "message"),
    [
        ("--track", "ovl", None, "Did you mean 'oval'"),
        ("--track", "gone.csv", None, "gone.csv: there is no such file"),
        ("--track", "t.csv", "x,y\n0,0\n10,zero\n", "t.csv, line 3"),
        ("--rider", "r.csv", "time,throtle\n0,1\n", "Did you mean 'throttle'"),
        ("--rider", "r.csv", "time,throttle\n0,0\n1,50\n", "r.csv, line 3: throttle is 50"),
        ("--rider", "r.csv", "time,throttle\n2,0\n1,0\n", "r.csv, line 3: time goes back"),
        ("--bench", "b.toml", "[handlebar]\nsupply = 240\n", "b.toml, line 2"),
        ("--vehicle", "gsxr100", None, "Did you mean 'gsxr1000'"),
        ("--seconds", "nan", None, "above 0"),
        ("--out", "kept.mcap", "precious", "already exists"),
    ],
)
def test_bad_input_is_refused_before_anything_happens(motorig, write, tmp_path, flag, value, content, message):
    if content:
        write(value, content)
    assert message in motorig("ride", "--fast", flag, value, status=2).stderr
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == ({value: content} if content else {})


def test_help_imports_nothing_heavy():
    program = "import sys, motorig.cli; motorig.cli.build_app(); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout.split()
    assert "motorig.cli.ride" in loaded
    assert not {"numpy", "scipy", "mujoco", "matplotlib", "pydantic", "zmq", "pytest"} & set(loaded)
