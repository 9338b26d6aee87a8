import math
import re
from itertools import pairwise

import numpy as np
import pytest

from motorig.lab.vehicle_trials.hill_run import random_rocks, run_course
from motorig.vehicles.skid_steer.navigator import Stage
from motorig.world.courses import hill
from motorig.world.world import Obstacle, plane_world

MODERATE = {"tracked": 0.7, "skid": 0.8}


def plane_with(*rocks, reflectivity=0.5):
    world = plane_world()
    world.obstacles += [Obstacle(x, y, radius, 1.5, reflectivity=reflectivity) for x, y, radius in rocks]
    return world


def wall(*corners):
    points = [np.linspace(a, b, math.ceil(math.dist(a, b) / 0.5) + 1) for a, b in pairwise(corners)]
    return [(x, y, 0.4) for x, y in np.concatenate(points)]


def centre_gaps(run, world):
    """From the robot's centre to the nearest rock, worked out afresh from its track."""
    x, y = run.signals["vehicle/position/x"], run.signals["vehicle/position/y"]
    return np.min([np.hypot(x - rock.x, y - rock.y) - rock.radius for rock in world.obstacles], axis=0)


def assert_passed(run, world):
    assert run.fault is None
    assert centre_gaps(run, world).min() > 0.85  # no part of either robot is so far from its centre
    assert run.signals["pilot/state"][-1] == Stage.FOLLOW_PATH
    end = world.surface(run.signals["vehicle/position/x"][-1], run.signals["vehicle/position/y"][-1])
    assert abs(end.offset) < 0.2


@pytest.mark.parametrize("seed", range(20))
@pytest.mark.parametrize("name", ["tracked", "skid"])
def test_it_passes_a_seeded_layout_untouched_and_regains_the_path(make, name, seed):
    world = hill(rocks=random_rocks(seed))
    changes = {"seed": seed} | ({"friction.static": MODERATE[name], "beams.noise": 0.02} if seed % 2 else {})
    assert_passed(run_course(make(name, world, changes), 28, 60), world)


def test_it_detours_at_4_m_follows_the_edge_at_one_and_a_half_and_goes_through_the_states_in_order(make):
    world = plane_with(*wall((10, 0), (16, 0)))
    run = run_course(make("skid", world), 32, 60)
    states, gaps = run.signals["pilot/state"], centre_gaps(run, world)
    assert_passed(run, world)
    assert list(dict.fromkeys(states)) == list(Stage)[:-1]
    assert gaps[np.argmax(states == Stage.DETOUR)] == pytest.approx(4, abs=0.1)
    assert gaps[np.abs(run.signals["vehicle/position/x"] - 13) < 2] == pytest.approx(1.5, abs=0.2)


@pytest.mark.parametrize("side", [1, -1])
def test_it_goes_round_the_shorter_side(make, side):
    run = run_course(make("skid", plane_with((8, -0.7 * side, 1.5))), 8, 60)
    assert run.signals["vehicle/position/y"][-1] * side > 1.5


def test_between_equal_sides_the_seed_decides(make):
    ends = [run_course(make("skid", plane_with((5, 0, 0.5)), {"seed": seed}), 3, 60) for seed in range(6)]
    assert {np.sign(run.signals["vehicle/position/y"][-1]) for run in ends} == {1, -1}


@pytest.mark.parametrize(
    "rocks",
    [
        [(8, 0, 1), (20, 0.3, 1)],
        [(8, 0, 0.8), (12.5, 0, 0.8)],
        wall((9, -5), (9, 5)),
        wall((6, -3), (11, -3), (11, 3), (6, 3)),
        [(8, 0.35, 0.15)],
    ],
    ids=["two rocks", "two close rocks", "a wall", "a dead end", "a thin post"],
)
def test_it_finds_its_way_round_harder_obstacles(make, rocks):
    world = plane_with(*rocks)
    assert_passed(run_course(make("skid", world), 34, 90), world)


def test_a_rock_beside_the_path_causes_no_detour(make):
    run = run_course(make("skid", plane_with((6, 2, 0.8))), 9, 60)
    assert run.signals["robot/range/left90"].max() > 0
    assert set(run.signals["pilot/state"]) == {Stage.FOLLOW_PATH}


@pytest.mark.parametrize(
    ("world", "changes", "why"),
    [
        (
            plane_with(*wall((-4, -4), (6, -4), (6, 4), (-4, 4), (-4, -4))),
            {"guidance.longest_detour": 25},
            "no way back to its path",
        ),
        (plane_with(*wall((-1, -1.1), (1.5, -1.1), (1.5, 1.1), (-1, 1.1))), {}, "hemmed in|nearer than stop_gap"),
        (plane_with((5, 0, 0.5), reflectivity=4e-4), {"guidance.cruise_speed": 0.5}, "nearer than stop_gap"),
        (plane_world(), {"soil": "snow_us", "motors.max_force": 10}, "not moved on"),
    ],
    ids=["walled in", "a tight corner", "a rock too dark to see in time", "bogged down"],
)
def test_a_blocked_robot_stops_untouched_and_says_why(make, world, changes, why):
    run = run_course(make("skid", world, changes), 30, 90)
    assert (run.fault.source, run.fault.cause) == ("robot", "blocked")
    assert re.search(why, run.fault.message)
    assert run.signals["pilot/state"][-1] == Stage.EMERGENCY_STOP
    assert abs(run.signals["vehicle/speed"][-1]) < 0.02
    assert run.signals["robot/clearance"].min() > 0


@pytest.mark.parametrize("name", ["tracked", "skid"])
def test_the_stability_controller_slows_it_in_sharp_turns(make, name):
    changes = {"friction.static": MODERATE[name]}
    on, off = (run_course(make(name, hill(), changes | {"stability.enabled": each}), 16, 60) for each in (True, False))
    error, wanted = np.abs(on.signals["pilot/yaw_rate_error"][1:]), on.signals["pilot/wanted_speed"][1:]
    assert wanted == pytest.approx(1.5 * np.clip(1 - (error - 0.3), 0.2, 1))
    assert set(off.signals["pilot/wanted_speed"][1:]) == {1.5}
    assert on.signals["vehicle/speed"][2000:].min() < off.signals["vehicle/speed"][2000:].min()
