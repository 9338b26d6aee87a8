"""The motorcycle, ridden through the boards. The band is the same ride with no boards between hands and model."""

from typing import Any

import numpy as np

from motorig.controls import Controls
from motorig.ride.options import RideOptions
from motorig.ride.ride import Ride
from motorig.signals import Floats
from motorig.telemetry.memory import MemorySink
from motorig_hil.regression.bench import Bench
from motorig_hil.regression.rides import Scripted
from motorig_hil.regression.trace import Trace

ROLL, SPEED = "vehicle/position/roll", "vehicle/speed"


def ride_both_ways(bench: Bench, options: dict[str, Any], **parts: Any) -> tuple[Trace, dict[str, Floats]]:
    ms, direct = round(1000 * options["seconds"]), MemorySink()
    with Ride(RideOptions(fast=True, boards="none", **options), [direct], **parts) as ride:
        ride.run()
    bench.start_ride(options | {"seconds": 3600}, **parts)
    trace = bench.ride_for(ms)
    assert not bench.ride.faults, bench.ride.faults[0]
    assert bench.ride.falls == 0
    assert bench.platform.mechanism.violation == 0
    return trace, direct.arrays()


def test_manoeuvre_counter_steer(bench: Bench) -> None:
    bench.require("handlebar")
    rider = Scripted(lambda time: Controls(throttle=0.15, steer_torque=6.0 * (0.3 < time < 0.9)))
    trace, direct = ride_both_ways(bench, {"track": "flat", "start_speed": 20, "seconds": 2.5}, rider=rider)
    lean, expected = np.degrees(trace[ROLL]), np.degrees(direct[ROLL])
    margin = 0.2 + 0.15 * np.abs(expected).max()
    bench.expect_band("lean", "°", trace.ms, lean, expected - margin, expected + margin)
    bench.expect("lean to the right after a push to the left", lean.max(), "°", low=1)


def test_manoeuvre_hands_off_after_a_knock(bench: Bench) -> None:
    bench.require("handlebar")
    rider = Scripted(lambda time: Controls(throttle=0.25, steer_torque=15.0 * (0.2 < time < 0.25)))
    trace, _ = ride_both_ways(bench, {"track": "flat", "start_speed": 30, "seconds": 2.5}, rider=rider)
    rate = np.degrees(trace["plant/handlebar/rate"])
    bench.expect("swing left after 2 s", np.abs(rate[-300:]).max() / np.abs(rate).max(), "of its peak", high=0.1)


def test_manoeuvre_braking(bench: Bench) -> None:
    bench.require("sensors")
    rider = Scripted(lambda time: Controls(front_brake=0.4 * (time > 0.3), rear_brake=0.2 * (time > 0.3)))
    trace, direct = ride_both_ways(bench, {"track": "flat", "start_speed": 25, "seconds": 2}, rider=rider)
    bench.expect_band("speed", "m/s", trace.ms, trace[SPEED], direct[SPEED] - 0.2, direct[SPEED] + 0.2)
    bench.expect("speed lost", 25 - trace[SPEED][-1], "m/s", low=4)


def test_manoeuvre_into_a_bend(bench: Bench) -> None:
    trace, direct = ride_both_ways(bench, {"track": "oval", "start_speed": 20, "seconds": 9})
    lean, expected = np.degrees(trace[ROLL]), np.degrees(direct[ROLL])
    bench.expect_band("lean", "°", trace.ms, lean, expected - 3, expected + 3)
    bench.expect("most lean", np.abs(lean).max(), "°", low=10)
    assert bench.ride.referee.off_track_s == 0
