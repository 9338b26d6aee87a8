import math

import numpy as np
import pytest

from motorig.motion import AXES
from motorig.ride.options import RideOptions
from motorig.ride.ride import Ride, State
from motorig.telemetry.memory import MemorySink


def test_the_virtual_rider_laps_the_oval_within_the_platforms_limits(ride_fast):
    summary, signals = ride_fast(vehicle="gsxr1000", laps=1)
    assert (summary["laps"], summary["falls"], summary["off_track_s"], summary["faults"]) == (1, 0, 0, [])
    assert np.abs(signals["vehicle/position/roll"]).max() > math.radians(25)
    poses = np.column_stack([signals[f"rig/command/{axis}"][3::4] for axis in AXES])
    assert np.all(np.ptp(poses, axis=0) > 1e-3)
    assert np.all(np.abs(np.diff(poses, axis=0)) / 0.004 <= [0.25, 0.25, 0.2, *[math.radians(30)] * 3])
    assert np.all(np.abs(np.diff(poses, 2, axis=0)) / 0.004**2 <= [6, 6, 8, *[math.radians(200)] * 3])


def test_a_fall_is_counted_and_the_ride_goes_on(ride_fast, write):
    script = write("yank.csv", "time,steer_torque\n0,60\n0.5,60\n0.5,0\n")
    summary, signals = ride_fast(track="flat", rider=str(script), boards="none", start_speed=12, seconds=7)
    assert summary["falls"] >= 1
    assert summary["faults"] == []
    assert signals["ride/state"][-1] == State.RIDING
    assert abs(signals["vehicle/position/roll"][-1]) < 0.1


@pytest.mark.native
def test_divergence_releases_the_bar_and_parks_the_platform():
    memory = MemorySink()
    with Ride(RideOptions(fast=True, vehicle="gsxr1000", seconds=20, start_speed=15), [memory]) as session:
        while session.time < 6:
            session.step()
        session.vehicle.multibody.data.qvel[7] = math.nan
        session.run()
    signals = memory.arrays()
    assert [fault["cause"] for fault in session.result["faults"]] == ["diverged"]
    assert np.isfinite(list(signals.values())).all()
    assert abs(signals["plant/handlebar/torque"][5999]) > 1
    assert not signals["plant/handlebar/torque"][6050:].any()
    assert [signals[f"rig/command/{axis}"][-1] for axis in AXES] == pytest.approx([0] * 6, abs=1e-5)
