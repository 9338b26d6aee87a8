import numpy as np
import pytest

from motorig.cueing.loading import load_cueing_settings
from motorig.motion import AXES
from motorig.ride.options import RideOptions
from motorig.ride.ride import ride
from motorig.telemetry.recording import Recording

COMMANDS = [f"rig/command/{axis}" for axis in AXES]


@pytest.fixture
def road(write, winding_road):
    rows = np.column_stack([winding_road[name] for name in ("time", "specific_force", "angular_rate")])[:2500:5]
    return write("road.csv", "\n".join(["time,fx,fy,fz,p,q,r", *(",".join(map(str, row)) for row in rows)]))


def test_offline_cueing_of_a_recording_gives_what_the_ride_commanded(motorig, tmp_path):
    ride(RideOptions(fast=True, boards="none", seconds=8, cueing="mpc", out=tmp_path / "ride.mcap"))
    result = motorig("cue", "ride.mcap", "--cueing", "mpc", "--out", "poses.csv", "--json").json
    table = np.genfromtxt(tmp_path / "poses.csv", delimiter=",", names=True, deletechars="")
    ridden = Recording(tmp_path / "ride.mcap").arrays(["time", *COMMANDS])
    assert table.dtype.names == ("time", *COMMANDS)
    for name, values in ridden.items():
        assert table[name] == pytest.approx(values[3::4], abs=1e-9)
    assert 0 < result["perceived_error"] < 1
    assert {"false_cue_s", "limited_s", "leg_stroke_used", "axes", "frequency_response"} <= result.keys()
    assert (tmp_path / "poses.html").read_text().count("<svg") == 3


def test_a_fit_writes_settings_that_score_as_it_said_and_can_be_played(motorig, road, tmp_path):
    fitted = motorig("cue", road, "--cueing", "adaptive", "--lean-share", 0, "--fit", "--out", "my.toml", "--json").json
    assert fitted["perceived_error"] < fitted["perceived_error_before"]
    assert load_cueing_settings(str(tmp_path / "my.toml")).algorithm == "adaptive"
    again = motorig("cue", road, "--cueing", "my.toml", "--play", "--fast", "--json").json
    assert again["perceived_error"] == fitted["perceived_error"]
    assert (again["played_s"], again["faults"]) == (again["seconds"], [])


def test_a_ride_too_wild_for_the_default_is_played_with_mpc(motorig, write):
    rows = "".join(f"{t / 50},{8 * (t > 50)},0,9.81,0,0,{1.0 * (t > 50)}\n" for t in range(300))
    result = motorig("cue", write("wild.csv", f"time,fx,fy,fz,p,q,r\n{rows}"), "--play", "--fast", "--json").json
    assert (result["algorithm"], result["faults"], result["played_s"]) == ("mpc", [], result["seconds"])


def test_a_ride_that_fails_its_dry_run_is_not_played(motorig, road):
    result = motorig("cue", road, "--cueing", "kth", "--play", "--fast", "--json", status=1).json
    assert (result["played_s"], [fault["cause"] for fault in result["faults"]]) == (0, ["dry_run"])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--cueing", "clasical"], "Did you mean 'classical'"),
        (["--lean-share", "nan"], "must be 0"),
        (["--out", "road.csv", "--overwrite"], "is the ride that is being read"),
    ],
)
def test_bad_options_are_refused_and_nothing_is_lost(motorig, road, tmp_path, arguments, message):
    before = road.read_bytes()
    assert message in motorig("cue", road, *arguments, status=2).stderr
    assert (road.read_bytes(), list(tmp_path.iterdir())) == (before, [road])
