"""The sensor board."""

import numpy as np
import pytest

from motorig.controls import LEVERS
from motorig_hil.regression.bench import Bench


def require_fitted(bench: Bench, lever: str) -> None:
    bench.require("sensors")
    ends = getattr(bench.settings.sensors.calibration, lever)
    if ends.rest == ends.full:
        pytest.skip(f"the bench has no {lever}")


@pytest.mark.parametrize("lever", LEVERS)
def test_lever_follows_its_whole_travel(bench: Bench, lever: str) -> None:
    require_fitted(bench, lever)
    bench.connect()
    hand = np.interp(np.arange(700), [0, 300, 350, 650], [0, 1, 1, 0])
    trace = bench.run(len(hand), lambda tick: setattr(bench.levers.hands, lever, hand[tick]))
    bench.expect_band(lever, "of its travel", trace.ms, trace[f"sensors/{lever}"], hand - 0.03, hand + 0.03)
    assert (trace[f"sensors/{lever}"].max(), trace[f"sensors/{lever}"][-1]) == (1, 0)
    assert not any(trace[f"sensors/{other}"].any() for other in LEVERS if other != lever)


def test_lever_latency(bench: Bench) -> None:
    require_fitted(bench, "front_brake")
    bench.connect()
    bench.levers.hands.front_brake = 1
    trace = bench.run(30)
    bench.expect_deadline("time to 90 %", trace.first(trace["sensors/front_brake"] > 0.9), 10)


def test_lever_at_rest_reads_zero_through_noise_and_spikes(bench: Bench) -> None:
    require_fitted(bench, "throttle")
    bench.levers.noise, bench.levers.spike_every = 40, 37
    bench.connect()
    bench.expect("most throttle", bench.run(500)["sensors/throttle"].max(), high=0)
    bench.sensors.link.check()


def test_gear_lever_that_bounces_shifts_once(bench: Bench) -> None:
    bench.require("sensors")
    bench.connect()
    contact = [1, 0, 1, 1, 0, 1, 0] + [1] * 20 + [0, 1, 0, 0, 1] + [0] * 20
    trace = bench.run(len(contact), lambda tick: setattr(bench.levers.hands, "shift", contact[tick]))
    assert np.count_nonzero(np.diff(trace["sensors/shift"])) == 2
