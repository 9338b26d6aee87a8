import math

import numpy as np
import pytest
from scipy.integrate import solve_ivp

from motorig.controls import Controls
from motorig.lab.vehicle_trials.log import Log
from motorig.riders.keys import FULL_STEER_TORQUE
from motorig.world.world import plane_world

pytestmark = pytest.mark.native

G, MASS, THRESHOLD = 9.81, 339.0, 1e-3
CORNERS = ("fl", "fr", "rl", "rr")
EQUAL_SPRINGS = {"struts.rear_stiffness": 1e4, "struts.rear_damping": 1000}


def quarter_vehicle(height, times, tyre_force):
    """How far the body and the wheel of one corner are above where they are when the tyre first touches."""
    sprung, unsprung = 279 / 4, 15

    def rates(_, state):
        body, wheel, body_speed, wheel_speed = state
        strut = 1e4 * (wheel - body) + 1000 * (wheel_speed - body_speed)
        tyre = tyre_force(-wheel, max(-wheel_speed, 0)) if wheel < 0 else 0
        return body_speed, wheel_speed, strut / sprung - G, (tyre - strut) / unsprung - G

    start = (height, height, 0, 0)
    return solve_ivp(rates, (0, times[-1]), start, "Radau", times, rtol=1e-7, atol=1e-9, max_step=0.01).y[:2]


def nonlinear_tyre(exponent, stiffness):
    def force(depth, rate):
        share = min(depth / 1e-4, 1)
        return stiffness * depth**exponent + 1e4 * rate * (3 * share**2 - 2 * share**3)

    return force


@pytest.mark.parametrize(
    ("height", "contact", "tyre_force"),
    [
        (2.4, {}, nonlinear_tyre(1, 1e5)),
        (0.5, {"contact.law": "linear"}, lambda depth, rate: 1e5 * depth + 1e4 * rate),
        (1.0, {"contact.exponent": 1.5, "contact.stiffness": 1e6}, nonlinear_tyre(1.5, 1e6)),
    ],
)
def test_a_level_drop_agrees_with_radau_on_a_quarter_vehicle(make, hold, height, contact, tyre_force):
    chassis = make("chassis", changes=EQUAL_SPRINGS | contact)
    chassis.hold_above((0, 0, height))
    signals = hold(chassis, 3)
    body, wheel = quarter_vehicle(height, signals["time"], tyre_force)
    ours = signals["vehicle/position/z"] - signals["vehicle/position/z"][0] + height
    compared = [(ours, body, -body.min())]  # against the deepest crouch, which is far less than the height
    for corner in CORNERS:
        compared.append((signals[f"chassis/compression/{corner}"], wheel - body, (wheel - body).max()))
        compared.append((signals[f"chassis/penetration/{corner}"], np.maximum(-wheel, 0), -wheel.min()))
    errors = [np.abs(got - expected).max() / peak for got, expected, peak in compared]
    assert max(errors) < 0.02


def test_it_is_placed_at_rest_on_its_springs(make, hold):
    signals = hold(make("chassis"), 1)
    assert sum(signals[f"chassis/normal_force/{corner}"][-1] for corner in CORNERS) == pytest.approx(MASS * G, rel=1e-3)
    assert np.ptp(signals["vehicle/position/z"]) < 0.005


def tilt_slowly(chassis, degrees):
    """As on a tilting table, since a jolt would break it loose between the kinetic and the static friction angle."""
    log, locked = Log(chassis.signals), Controls(front_brake=1)
    while log.time < 7:
        angle = math.radians(degrees) * math.sin(math.pi / 2 * min(log.time / 4, 1))
        chassis.multibody.model.opt.gravity[:] = G * math.sin(angle), 0, -G * math.cos(angle)
        chassis.step(locked)
        log.tick()
    return np.diff(log.columns()["chassis/centre_of_mass/x"])[-500:] * 1000


@pytest.mark.parametrize("degrees", [15, 37])  # the friction angle is 38.7°
def test_locked_wheels_creep_slower_than_the_threshold_below_the_friction_angle(make, degrees):
    speed = tilt_slowly(make("chassis"), degrees)
    assert speed.max() < THRESHOLD
    assert speed.mean() == pytest.approx(THRESHOLD * math.tan(math.radians(degrees)) / 0.8, rel=0.02)


def test_locked_wheels_slide_on_kinetic_friction_above_the_friction_angle(make):
    speed, angle = tilt_slowly(make("chassis"), 40), math.radians(40)
    assert np.diff(speed).mean() * 1000 == pytest.approx(G * (math.sin(angle) - 0.5 * math.cos(angle)), rel=0.01)


@pytest.mark.parametrize(("degrees", "slides"), [(15, False), (40, True)])
def test_it_holds_or_slides_when_put_on_a_real_slope(make, hold, degrees, slides):
    chassis = make("chassis", plane_world(slope_x=-math.tan(math.radians(degrees))))
    speed = hold(chassis, 3, front_brake=1)["vehicle/speed"][-1]
    assert speed > 1 if slides else 0 < speed < THRESHOLD


def test_the_motors_accelerate_its_mass_and_its_wheels(make, hold):
    speed = hold(make("chassis"), 3, throttle=0.5)["vehicle/speed"][-1]
    force, inertia = 4 * 30 / 0.2, MASS + 4 * 10 / 2
    assert speed == pytest.approx(20 * (1 - math.exp(-force / inertia / 20 * 3)), rel=0.01)


def test_it_turns_on_the_circle_that_its_wheelbase_gives(make, hold):
    signals = hold(make("chassis", speed=3.0), 3, steer_torque=2.0)
    steer, speed, yaw_rate = (signals[f"vehicle/{name}"][-1] for name in ("steer/angle", "speed", "angular_rate/z"))
    assert steer == pytest.approx(math.radians(45) * 2 / FULL_STEER_TORQUE, rel=0.01)
    assert yaw_rate / speed == pytest.approx(math.tan(steer) / 5, rel=0.03)


def test_a_full_push_on_the_bar_at_speed_does_not_overturn_it(make, hold):
    signals = hold(make("chassis", speed=18.0), 4, steer_torque=50.0, throttle=1)
    assert np.abs(signals["vehicle/position/roll"]).max() < 0.3
