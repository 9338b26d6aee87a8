import math

import numpy as np
import pytest

from motorig.world.world import Obstacle, plane_world

BEAMS = {"left90": 90, "left60": 60, "left30": 30, "left10": 10, "ahead": 0}
BEAMS |= {"right10": -10, "right30": -30, "right60": -60, "right90": -90}


def plane_with(*obstacles):
    world = plane_world()
    world.obstacles += obstacles
    return world


def post(distance, degrees=0, radius=0.2, height=2.0, reflectivity=0.5):
    x, y = distance * math.cos(math.radians(degrees)), distance * math.sin(math.radians(degrees))
    return Obstacle(x, y, radius, height, reflectivity=reflectivity)


def test_each_of_the_nine_beams_sees_the_post_in_its_own_direction(make, hold):
    world = plane_with(*(post(4 + index / 2, degrees) for index, degrees in enumerate(BEAMS.values())))
    signals = hold(make("skid", world), 0.2)
    assert [signals[f"robot/range/{name}"][-1] for name in BEAMS] == pytest.approx(3.8 + np.arange(9) / 2, abs=1e-3)


@pytest.mark.parametrize(
    ("posts", "reading"),
    [
        ([post(10.1)], 9.9),
        ([post(10.3)], 0),
        ([post(8), post(3)], 2.8),
        ([post(8), post(3, height=0.3)], 7.8),
        ([post(4.2, reflectivity=0.0085)], 4.0),  # 0.05 at 10 m is 0.008 at 4 m
        ([post(4.2, reflectivity=0.0075)], 0),
        ([post(8), post(3, reflectivity=0)], 0),
        ([Obstacle(5, 0.999, 1, 2, reflectivity=0.1)], 0),
    ],
    ids=["in range", "out of range", "occluded", "over a low one", "dim", "too dim", "behind a black one", "grazing"],
)
def test_range_occlusion_and_reflectivity(make, hold, posts, reading):
    assert hold(make("skid", plane_with(*posts)), 0.2)["robot/range/ahead"][-1] == pytest.approx(reading, abs=1e-3)


def test_noise_has_its_size_comes_at_25_hz_and_repeats_with_its_seed(make, hold):
    first, again, other = (
        hold(make("skid", plane_with(post(5)), {"beams.noise": 0.05, "seed": seed}), 8)["robot/range/ahead"][40:]
        for seed in (1, 1, 2)
    )
    assert set(np.diff(np.flatnonzero(np.diff(first)))) == {40}
    assert (first.mean(), first.std()) == pytest.approx((4.8, 0.05), abs=0.01)
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_the_beams_tilt_with_the_hull_so_a_slope_gives_no_echo(make, hold):
    world = plane_world(slope_x=0.3, slope_y=0.2)
    signals = hold(make("tracked", world, {"beams.least_reflectivity": 1e-9}), 0.2, front_brake=1)
    assert [signals[f"robot/range/{name}"][-1] for name in BEAMS] == [0] * 9
