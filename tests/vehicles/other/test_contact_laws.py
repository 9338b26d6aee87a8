import pytest
from motorig._physics import ffi, lib

pytestmark = pytest.mark.native

LINES = (False, 0.8, 0.5, 1e-3, 1.5e-3)
HAVERSINES = (True, 1.2, 0.8, 0.01, 0.1)


def friction(law, speed):
    slope = ffi.new("double *")
    return lib.mr_friction_coefficient(ffi.new("mr_friction *", law), speed, slope), slope[0]


def support(law, depth):
    return lib.mr_penalty_support(ffi.new("mr_penalty *", law), depth)


@pytest.mark.parametrize(
    ("speed", "mu"), [(0, 0), (0.25e-3, 0.2), (1e-3, 0.8), (1.25e-3, 0.65), (1.5e-3, 0.5), (10, 0.5)]
)
def test_the_chassis_friction_rises_to_static_and_falls_to_kinetic_along_lines(speed, mu):
    assert friction(LINES, speed)[0] == pytest.approx(mu)


@pytest.mark.parametrize(
    ("speed", "mu"), [(0, 0), (0.01 / 3, 0.3), (0.005, 0.6), (0.01, 1.2), (0.04, 1.1), (0.1, 0.8), (10, 0.8)]
)
def test_the_robots_friction_follows_haversines(speed, mu):
    # hav 60° = 1/4 and hav 90° = 1/2
    assert friction(HAVERSINES, speed)[0] == pytest.approx(mu)


@pytest.mark.parametrize(("law", "speed"), [(LINES, 4e-4), (LINES, 1.2e-3), (HAVERSINES, 0.003), (HAVERSINES, 0.07)])
def test_the_slope_of_friction_is_its_derivative(law, speed):
    difference = (friction(law, speed + 1e-8)[0] - friction(law, speed - 1e-8)[0]) / 2e-8
    assert friction(law, speed)[1] == pytest.approx(difference, rel=1e-5)


def test_the_linear_contact_has_all_its_damping_at_once_and_never_pulls():
    law = (1e5, 1e4, 1, 0)
    assert (support(law, 1e-6).force, support(law, 1e-6).damping) == pytest.approx((0.1, 1e4))
    assert (support(law, -0.01).force, support(law, -0.01).damping) == (0, 0)


def test_the_nonlinear_contact_is_a_power_law_whose_damping_sets_in_smoothly():
    law = (1e5, 1e4, 1.5, 1e-4)
    assert (support(law, 0.04).force, support(law, 0.04).stiffness) == pytest.approx((800, 30_000))
    assert [support(law, depth).damping for depth in (0.25e-4, 0.5e-4, 1e-4)] == pytest.approx([1562.5, 5000, 1e4])
