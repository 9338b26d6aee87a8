"""What monitor.c and swing.c take for a fault, and what they do not."""

import pytest
from motorig._core import ffi, lib

from motorig.boards.schema import FAULTS

pytestmark = pytest.mark.native
ONE, NAMES = 65536, list(FAULTS)
SOUND = {"pot": 2048, "supply": 24 * ONE, "rate": 6 * ONE, "mismatch": 3431}
# From the most urgent, each with the tick at which it is believed.
WRONG = [
    ("pot_wiring", {"pot": 100}, 4),
    ("encoder_mismatch", {"mismatch": -3432}, 4),
    ("overspeed", {"rate": -6 * ONE - 1}, 1),
    ("supply_low", {"supply": 19 * ONE}, 4),
    ("supply_high", {"supply": 29 * ONE}, 4),
    ("driver_silent", {"driver_silent": True}, 1),
    ("stop_switch", {"stop_open": True}, 4),
    ("feedback_sensor", {"sensor_wrong": True}, 4),
]


def findings(*readings):
    monitor, limits = ffi.new("mr_monitor *"), ffi.new("mr_handlebar_limits *")
    limits.lowest_supply, limits.highest_supply = 20 * ONE, 28 * ONE
    return [NAMES[lib.mr_monitor_step(monitor, limits, ffi.new("mr_readings *", SOUND | each))] for each in readings]


@pytest.mark.parametrize(("fault", "wrong", "ticks"), WRONG)
def test_a_reading_is_a_fault_once_it_persists(fault, wrong, ticks):
    assert findings(*[{}] * 5, *[wrong] * ticks, {}) == ["none"] * (4 + ticks) + [fault, "none"]


def test_the_most_urgent_fault_is_named():
    wrong = {}
    for fault, more, _ in reversed(WRONG):
        wrong |= more
        assert findings(*[wrong] * 4)[-1] == fault


def first_fault(*stretches):
    """Each stretch is ticks, torque and rate. Returns the fault, and the stretch in which it came."""
    swing = ffi.new("mr_swing *")
    for index, (ticks, torque, rate) in enumerate(stretches):
        for _ in range(ticks):
            if fault := lib.mr_swing_step(swing, round(ONE * torque), round(ONE * rate)):
                return NAMES[fault], index
    return None


def swings(*speeds, torque=1, ticks=50):
    return [(ticks, torque * (-1) ** index, speed * (-1) ** index) for index, speed in enumerate(speeds)]


@pytest.mark.parametrize("sign", [1, -1])
def test_a_fed_swing_that_returns_as_strong_is_an_oscillation(sign):
    assert first_fault(*swings(3 * sign, 1.6 * sign, 3 * sign, torque=sign)) == ("oscillation", 2)


@pytest.mark.parametrize(
    "stretches",
    [
        swings(1.9, 1.9, 1.9, 1.9),
        swings(3, 1.4, 3, 1.4),
        swings(5, 4, 3, 2.5),
        swings(3, 3, 3, 3, torque=-1),
        swings(3, 3, 3, 3, ticks=301),
        [*swings(3, 3), (10, 1, 2.5), *[(1, 1, 1), (1, 1, 2.5)] * 5],
        [*swings(3, 3), (10, 1, 0), (10, 1, 2)],
        [(10, 1, 2.1), (10, 1, 4), (10, 1, 2.1), (10, -1, -3), (10, 1, 3)],
        [(2000, 5, 1), *swings(3, 3, 3, torque=-1)],
    ],
    ids=["slow", "one_sided", "dying", "the_riders", "long", "uneven", "weaker", "past_its_peak", "after_steady_work"],
)
def test_other_swings_are_not(stretches):
    assert first_fault(*stretches) is None


def buzz(torque, ticks, count):
    return [(ticks, torque * (-1) ** index, 0) for index in range(count)]


def test_a_strong_quick_buzz_is_an_oscillation():
    assert first_fault(*buzz(12.1, 80, 6)) == ("oscillation", 3)
    assert first_fault(*[part for each in buzz(13, 20, 4) for part in (each, (20, 0, 0))]) == ("oscillation", 6)


@pytest.mark.parametrize("stretches", [buzz(11.9, 20, 9), buzz(20, 81, 9), [(20, 20, 0), (20, 0, 0)] * 9])
def test_a_weak_slow_or_one_sided_one_is_not(stretches):
    assert first_fault(*stretches) is None


def test_ten_joules_beyond_ten_watts_are_the_budget_and_rest_earns_no_credit():
    assert first_fault((2000, 0, 0), (990, 20, 1), (20, 20, 1)) == ("energy", 2)


@pytest.mark.parametrize(("torque", "rate"), [(3000, 1), (5, 3000)])
def test_an_absurd_reading_counts_as_the_most_that_is_possible(torque, rate):
    assert first_fault((490, torque, rate), (20, torque, rate)) == ("energy", 1)


def test_no_counter_runs_while_the_bar_is_calm_and_a_buzz_is_reported_for_as_long_as_it_lasts():
    swing = ffi.new("mr_swing *")
    assert not any(lib.mr_swing_step(swing, ONE, ONE) for _ in range(10))
    assert not any(bytes(ffi.buffer(swing)))
    assert all([lib.mr_swing_step(swing, 13 * ONE * (-1) ** tick, 0) for tick in range(10)][3:])
