import math

import numpy as np
import pytest

from motorig.world.tracks import load_world
from motorig.world.world import Obstacle, Probe, plane_world

pytestmark = pytest.mark.native


@pytest.fixture
def circle(write):
    angles = np.linspace(0, math.tau, 60, endpoint=False)
    rows = "".join(f"{50 * math.cos(a)},{50 * math.sin(a)},3,5\n" for a in angles)
    return load_world(str(write("circle.csv", "# x_m,y_m,w_tr_right_m,w_tr_left_m\n" + rows)))


def test_a_circle_has_its_length_and_curvature(circle):
    assert circle.road.closed
    assert circle.road.length == pytest.approx(100 * math.pi, rel=1e-4)
    assert circle.road.curvature == pytest.approx(1 / 50, rel=0.01)


@pytest.mark.parametrize(("radius", "on_road"), [(44.9, False), (45.1, True), (52.9, True), (53.1, False)])
def test_each_edge_has_its_own_width(circle, radius, on_road):
    probe = Probe(circle)
    for angle in np.linspace(0.01, 2 * math.tau, 200)[:-1]:
        surface = probe(radius * math.cos(angle), radius * math.sin(angle))
        assert surface.distance == pytest.approx(50 * (angle % math.tau), abs=0.02)
        assert surface.offset == pytest.approx(50 - radius, abs=5e-4)
        assert (surface.on_road, surface.grip == 1) == (on_road, on_road)


def test_a_slope_has_its_height_and_normal():
    surface = plane_world(slope_x=0.75).surface(4, 9)
    assert surface.height == 3
    assert surface.normal == pytest.approx((-0.6, 0, 0.8))


def test_a_ray_meets_the_nearest_thing():
    world = plane_world()
    near, far = Obstacle(5, 0, 1, 1), Obstacle(9, 0, 1, 3)
    world.obstacles += [far, near]
    assert world.cast_ray((0, 0, 0.5), (1, 0, 0), 20) == (4, near)
    assert world.cast_ray((0, 0, 2), (1, 0, 0), 20) == (8, far)
    assert world.cast_ray((0, 0, 2), (1, 0, 0), 7) is None
    assert world.cast_ray((5, 0, 4), (0, 0, -1), 20) == (3, near)
    assert world.cast_ray((0, 0, 2), (0, 0.8, -0.6), 20) == (pytest.approx(2 / 0.6), None)
