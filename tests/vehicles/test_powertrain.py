import math

import numpy as np
import pytest
from scipy.integrate import quad

from motorig.units import GRAVITY
from motorig.vehicles.motorcycle.performance import accelerate, brake
from motorig.world.world import plane_world

pytestmark = pytest.mark.native

RPM = math.pi / 30
WET = 0.4


@pytest.fixture(scope="module")
def flat_out(bike_settings):
    return accelerate(bike_settings())


def point_mass_force(bike, speed):
    """In the gear that pulls hardest, with the clutch slipping below half the engine's range."""
    radius, (rpms, torques) = bike.bodies.rear_wheel.centre[1], np.transpose(bike.engine.full_throttle)
    ratios = bike.gearbox.primary * np.array(bike.gearbox.ratios) * bike.gearbox.final
    rpm = speed / radius * ratios / RPM
    rpm[0] = max(rpm[0], bike.engine.max_rpm / 2)
    pull = np.interp(rpm, rpms, torques, right=0) * ratios * bike.gearbox.efficiency / radius
    drag = 0.5 * 1.225 * bike.aero.area * bike.aero.drag * speed**2
    return pull.max() - drag - bike.rear.rolling_resistance * bike.mass * GRAVITY


def test_the_bandit_reaches_100_km_h_as_a_point_mass_would(flat_out, bike_settings):
    bike = bike_settings()
    expected = quad(lambda speed: bike.mass / point_mass_force(bike, speed), 0, 100 / 3.6, epsrel=1e-3)[0]
    assert flat_out.time_to(100 / 3.6) == pytest.approx(expected, rel=0.2)


def test_its_top_speed_is_where_the_point_mass_stops_gaining(flat_out, bike_settings):
    top_speed = flat_out.speed[-1]
    assert point_mass_force(bike_settings(), 0.97 * top_speed) > 0 > point_mass_force(bike_settings(), 1.03 * top_speed)


@pytest.mark.parametrize("model", ["magic_formula", "tmeasy"])
def test_the_bandit_pulls_away_uses_all_six_gears_and_stops(track, model):
    on = track(changes={"front.model": model, "rear.model": model})
    up = on.ride(30, until=lambda: on["gear"] == 6, throttle=1)
    down = on.ride(30, until=lambda: on["speed"] < 1e-3, front_brake=0.4, rear_brake=0.2)
    gears = np.concatenate([up["gear"], down["gear"], on.ride(3)["gear"]])
    assert list(gears[np.flatnonzero(np.diff(gears, prepend=0))]) == [1, 2, 3, 4, 5, 6, 5, 4, 3, 2, 1]

    standing = on.ride(10)
    assert np.ptp(standing["position/x"]) < 1e-4
    assert standing["engine/rpm"] == pytest.approx(1200, rel=0.01)
    assert not on.bike.fallen


@pytest.mark.parametrize("throttle", [0.25, 0.35, 0.6])
def test_the_automatic_does_not_hunt(track, throttle):
    gears = track().ride(25, assist=1, throttle=lambda time: throttle * (1 + 0.15 * math.sin(3 * time)))["gear"]
    assert np.all(np.diff(gears) >= 0)
    assert gears[-1] > 1


def test_the_lever_shifts_once_for_each_press(track):
    on = track(speed=7)
    assert on["gear"] == 1
    gears = []
    for shift in [1] * 6 + [-1] * 7:
        on.ride(0.1, clutch=1, shift=shift, automatic=False)
        on.ride(0.02, clutch=1, automatic=False)
        gears.append(on["gear"])
    assert gears == [2, 3, 4, 5, 6, 6, 5, 4, 3, 2, 1, 0, 0]


def test_the_lever_overrules_the_automatic_for_a_while(track):
    on = track(speed=7)
    gears = on.ride(12, throttle=0.05, shift=lambda time: int(time < 0.1), rear_brake=0.05, assist=1)["gear"]
    assert (gears[50], gears[700], gears[-1]) == (2, 2, 1)


def test_the_engine_stalls_and_the_starter_needs_the_clutch(track):
    on = track()
    on.ride(1, front_brake=1, rear_brake=1, automatic=False)
    assert (on["engine/rpm"], on["engine/load"]) == pytest.approx((0, 0), abs=1)
    assert not on.ride(1, throttle=0.2, starter=True, automatic=False)["engine/starter"].any()
    assert on.ride(1, clutch=1, automatic=False)["engine/rpm"].max() < 1
    assert on.ride(0.6, clutch=1, starter=True, automatic=False)["engine/starter"].all()
    on.ride(3, clutch=1, automatic=False)
    assert on["engine/rpm"] == pytest.approx(1200, rel=0.01)


def test_a_slipping_clutch_carries_its_share_of_torque(track):
    on = track(changes={"aero": None, "front.rolling_resistance": 0, "rear.rolling_resistance": 0})
    on.ride(0.5, throttle=1, clutch=1, automatic=False)
    speeds = on.ride(2, throttle=1, clutch=0.8, automatic=False)["speed"]
    bike = on.settings
    wheels = sum(wheel.Iyy / wheel.centre[1] ** 2 for wheel in (bike.bodies.front_wheel, bike.bodies.rear_wheel))
    force = 0.2 * 1.6 * 53.92 * 1.744 * 3.083 * 3.133 * 0.9 / bike.bodies.rear_wheel.centre[1]
    assert speeds[199] - speeds[99] == pytest.approx(force / (bike.mass + wheels), rel=0.02)


def test_the_free_engine_revs_by_its_inertia_up_to_the_limiter(track):
    on = track()
    rpm = on.ride(1.5, throttle=1, clutch=1)["engine/rpm"]
    rpms, torques = np.transpose(on.settings.engine.full_throttle)
    expected = quad(lambda at: on.settings.engine.inertia * RPM / np.interp(at, rpms, torques), 1200, rpm[19])[0]
    assert expected == pytest.approx(0.2, rel=0.01)
    assert 11800 < rpm[-1] <= rpm.max() <= 12000
    assert abs(on["speed"]) < 1e-4


def test_a_closed_throttle_brakes(track):
    in_gear, coasting = (track(speed=20).ride(2, clutch=clutch)["speed"][-1] for clutch in (0, 1))
    assert in_gear < coasting - 0.5


@pytest.mark.parametrize("model", ["magic_formula", "tmeasy"])
def test_locked_wheels_slide_to_a_stop_and_abs_stops_sooner(track, model):
    runs = {}
    for fitted in (False, True):
        on = track(
            speed=15,
            changes={"aids.abs": fitted, "front.model": model, "rear.model": model},
            world=plane_world(grip=WET),
        )
        runs[fitted] = on.ride(6, front_brake=1, rear_brake=1, clutch=1)
        assert abs(on["speed"]) < 0.01
        assert runs[fitted]["position/x"].max() - on["position/x"] < 0.05
    assert runs[False]["tyre/front/slip"][100] == pytest.approx(-1, abs=0.01)
    assert runs[True]["tyre/front/slip"][20:200].min() > -0.4
    assert runs[True]["position/x"][-1] < 0.95 * runs[False]["position/x"][-1]


@pytest.mark.parametrize("model", ["magic_formula", "tmeasy"])
def test_the_wheel_spins_from_rest_unless_traction_control_stops_it(track, model):
    free, controlled = (
        track(changes={"aids.traction_control": fitted, "rear.model": model}, world=plane_world(grip=WET)).ride(
            3, throttle=1
        )
        for fitted in (False, True)
    )
    assert free["tyre/rear/slip"][100:].min() > 0.5
    assert controlled["tyre/rear/slip"][100:].mean() < 0.15
    assert controlled["speed"][-1] > free["speed"][-1] > 3


def test_abs_brakes_at_nearly_the_peak_of_the_tyres(track):
    speeds = track(speed=20, changes={"aids.abs": True, "aero": None}, world=plane_world(grip=WET)).ride(
        2, front_brake=1, rear_brake=1, clutch=1
    )["speed"]
    rear_peak, front_peak = 1.2017, 1.381  # pDx1
    assert 0.95 * rear_peak < (speeds[49] - speeds[149]) / (WET * GRAVITY) < front_peak


def test_on_a_dry_road_the_brakes_own_torque_is_the_limit(bike_settings):
    bike = bike_settings(changes={"front.brake_torque": 400, "rear.brake_torque": 100, "aero": None})
    wheels = bike.bodies.front_wheel, bike.bodies.rear_wheel
    force = 400 / wheels[0].centre[1] + 100 / wheels[1].centre[1] + 0.015 * bike.mass * GRAVITY
    mass = bike.mass + sum(wheel.Iyy / wheel.centre[1] ** 2 for wheel in wheels)
    assert brake(bike, 20).distance[-1] == pytest.approx(mass * 20**2 / (2 * force), rel=0.05)
