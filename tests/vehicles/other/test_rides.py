import numpy as np
import pytest

from motorig.ride.options import RideOptions
from motorig.ride.replay import replay
from motorig.ride.ride import Ride
from motorig.world.shapes import shape_named

VEHICLES = ["chassis", "tracked", "skid"]


@pytest.mark.parametrize(
    ("vehicle", "track", "seconds"), [("chassis", "lake", 8), ("tracked", "stairs", 9), ("skid", "hill", 9)]
)
def test_an_autopilot_moves_the_platform_and_the_ride_replays(ride_fast, tmp_path, vehicle, track, seconds):
    summary, signals = ride_fast(vehicle=vehicle, track=track, seconds=seconds, out=tmp_path / "ride.mcap")
    assert (summary["faults"], summary["falls"], summary["off_track_s"]) == ([], 0, 0)
    assert summary["distance_m"] > 3
    assert np.abs(signals["rig/command/pitch"]).max() > 0.01
    assert replay(tmp_path / "ride.mcap")["identical"]


def test_the_chassis_laps_the_oval(ride_fast):
    summary, signals = ride_fast(vehicle="chassis", boards="none", start_speed=10)
    assert (summary["laps"], summary["falls"], summary["faults"]) == (1, 0, [])
    assert np.abs(signals["track/offset"]).max() < 1


@pytest.mark.parametrize("vehicle", VEHICLES)
def test_keys_drive_it_forward_and_to_the_left(vehicle):
    with Ride(RideOptions(vehicle=vehicle, rider="keys", track="flat", fast=True, seconds=3)) as ride:
        while not ride.finished:
            ride.rider.hear({"throttle": 0.55, "turn": 0.3})
            ride.step()
        assert ride.signals["vehicle/speed"] > 1
        assert ride.signals["vehicle/angular_rate/z"] > 0.03


@pytest.mark.parametrize("vehicle", VEHICLES)
def test_its_picture_moves_only_by_signals_that_it_has(make, vehicle):
    def signals_of(parts):
        return {joint.signal for part in parts for joint in part.joints}.union(*(signals_of(p.parts) for p in parts))

    built = make(vehicle)
    assert set() < signals_of(shape_named(built.shape).parts) <= set(built.signals.units)


def test_a_blocked_robot_ends_the_ride_with_its_reason_and_that_replays(motorig, write):
    robot = write("timid.toml", 'kind = "skid"\n[guidance]\nlongest_detour = 2\n')
    result = motorig("ride", "--vehicle", robot, "--track", "hill", "--fast", "--out", "a.mcap", "--json", status=1)
    (fault,) = result.json["faults"]
    assert (fault["source"], fault["cause"]) == ("robot", "blocked")
    assert "longest_detour = 2 m" in fault["message"]
    assert motorig("replay", "a.mcap", "--out", "b.mcap", "--json", status=1).json["identical"]
