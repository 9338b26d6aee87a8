import math

import numpy as np
import pytest
from scipy.integrate import cumulative_trapezoid
from scipy.signal import butter, sosfiltfilt

from motorig.controls import Controls
from motorig.riders.handling import TICKS_PER_DECISION
from motorig.riders.line import Line
from motorig.signals import Signals
from motorig.units import TICK_HZ
from motorig.vehicles.loading import load_vehicle
from motorig.world.road import road_through
from motorig.world.tracks import load_world
from motorig.world.world import Probe, plane_world, road_world

HALF_WIDTH = 4.0


def road(*stretches, wiggle=0.0):
    """From (length, curvature) pairs, with no easing between them."""
    curvature = np.concatenate([np.full(length, bend) for length, bend in stretches])
    direction = np.exp(1j * cumulative_trapezoid(curvature, initial=0))
    line = cumulative_trapezoid(direction, initial=0) + 1j * direction * wiggle * np.sin(np.arange(len(direction)) / 5)
    level, widths = np.zeros(len(line)), np.full(len(line), HALF_WIDTH)
    return road_through(np.column_stack([line.real, line.imag, level]), widths, widths, level, closed=False)


@pytest.fixture(scope="module")
def twisty():
    """A straight into a hairpin, then a chicane as tight as any on a race circuit."""
    return road_world("twisty", road((150, 0), (55, 1 / 18), (50, 0), (20, -1 / 14), (20, 1 / 14), (200, 0)))


def ride(world, name, seconds, start=0.0, assist=0.0):
    """Roll, offset and distance along the road, at 100 Hz."""
    bike = load_vehicle(name, world, Signals())
    rider, probe, rows = bike.autopilot(), Probe(world, start), []
    rider.assist = assist
    bike.place(start, 0.0)
    rider.restart(start)
    for tick in range(seconds * TICK_HZ):
        controls = rider.step(tick / TICK_HZ)
        controls.assist = assist
        bike.step(controls)
        if tick % 10 == 0:
            here = probe(*bike.body[:2])
            rows.append((bike.body[3], here.offset, here.distance))
            assert not bike.fallen
    return np.transpose(rows)


@pytest.mark.parametrize(
    ("name", "assist", "seconds"), [("bandit", 0, 30), ("bandit", 1, 30), ("gsxr1000", 0, 30), ("whipple", 0, 45)]
)
def test_it_takes_a_hairpin_and_a_chicane(twisty, name, assist, seconds):
    _, offset, distance = ride(twisty, name, seconds, assist=assist)
    assert distance[-1] > 320
    assert np.abs(offset).max() < HALF_WIDTH - 0.5


def test_it_pulls_away_in_the_middle_of_a_hairpin(twisty):
    _, offset, distance = ride(twisty, "bandit", 8, start=160)
    assert distance[-1] > 210
    assert np.abs(offset).max() < HALF_WIDTH - 0.5


def test_it_does_not_rock_in_a_bend():
    roll, _, _ = ride(load_world("oval"), "bandit", 24)
    rocking = sosfiltfilt(butter(4, 0.5, "highpass", fs=100, output="sos"), roll)
    assert np.abs(roll).max() > math.radians(28)
    assert np.abs(rocking[1100:1700]).max() < math.radians(0.3)


def test_the_line_goes_straight_through_wiggles_and_round_a_bend():
    line = Line(road((300, 0), (300, 1 / 60), wiggle=0.3))
    assert np.abs(line.road.curvature[50:200]).max() > 0.01
    assert np.abs(line.curvature[50:200]).max() < 5e-4
    assert line.curvature[400:500] == pytest.approx(1 / 60, rel=0.05)


@pytest.mark.parametrize(("speed", "assist"), [(6, 0), (15, 0), (45, 0), (6, 1), (45, 1)])
def test_the_arms_hold_a_wanted_lean(speed, assist):
    bike = load_vehicle("bandit", plane_world(), Signals())
    arms = bike.lean_steering(assist)
    bike.place(0.0, speed)
    for tick in range(7 * TICK_HZ):
        if tick % TICKS_PER_DECISION == 0:
            motion = bike.motion(tick / TICK_HZ)
            arms.decide(motion, 0.25)
        throttle = min(max(0.3 + 0.5 * (speed - motion.speed), 0), 1)
        bike.step(Controls(throttle=throttle, steer_torque=arms.step(), assist=assist))
    assert motion.attitude[0] == pytest.approx(0.25, abs=0.02)
