import math

import numpy as np
import pytest

from motorig.controls import Controls
from motorig.faults import FaultError
from motorig.units import GRAVITY
from motorig.world.world import plane_world

pytestmark = pytest.mark.native

BIKES = ["bandit", "gsxr1000", "whipple"]


@pytest.mark.parametrize("boards", ["none", "sim"])
def test_a_push_to_the_left_leans_and_turns_the_bike_to_the_right(ride_fast, write, boards):
    script = write("push.csv", "time,steer_torque\n0,2\n0.5,2\n0.5,0\n2,0\n")
    _, signals = ride_fast(vehicle="gsxr1000", track="flat", rider=str(script), start_speed=20, boards=boards)
    assert signals["vehicle/steer/angle"][:100].max() > 0
    assert signals["vehicle/position/roll"][1000] > 0.005
    assert signals["vehicle/position/yaw"][-1] < -0.002
    assert signals["vehicle/position/y"][-1] < 0


@pytest.mark.parametrize(("lever", "sign"), [("throttle", 1), ("front_brake", -1), ("rear_brake", -1)])
def test_each_lever_changes_the_speed(ride_fast, write, lever, sign):
    script = write("lever.csv", f"time,{lever}\n0,0.5\n1,0.5\n")
    _, signals = ride_fast(vehicle="gsxr1000", track="flat", rider=str(script), start_speed=20)
    assert signals[f"rider/{lever}"][-1] == pytest.approx(0.5, abs=1e-3)
    assert sign * (signals["vehicle/speed"][-1] - 20) > 1.5
    assert sign * signals["vehicle/specific_force/x"][500:].mean() > 1.5


@pytest.mark.parametrize("name", BIKES)
@pytest.mark.parametrize(("uphill", "sideways", "brake"), [(0, 0, 0), (0.1, 0.1, 0), (-0.25, 0, 1)])
def test_it_stands_without_creeping(track, name, uphill, sideways, brake):
    on = track(name, world=plane_world(slope_x=uphill, slope_y=sideways))
    on.ride(6, front_brake=brake, rear_brake=brake)
    standing = on.ride(5, front_brake=brake, rear_brake=brake)
    assert max(np.ptp(standing[f"position/{axis}"]) for axis in ("x", "y", "yaw")) < 1e-4
    assert abs(on["position/x"]) < 0.1
    assert abs(on["position/roll"]) < 0.02


@pytest.mark.parametrize("name", BIKES)
@pytest.mark.parametrize("speed", [0, 8])
def test_it_starts_without_a_bounce(track, name, speed):
    assert track(name, speed).ride(0.5, clutch=1)["specific_force/z"] == pytest.approx(GRAVITY, abs=0.1)


def test_the_feet_fade_out_with_speed(track):
    run = track().ride(3, throttle=0.5)
    assert np.all(run["feet"][run["speed"] < 1.4] == 1)
    assert np.all(run["feet"][run["speed"] > 4.1] == 0)
    assert np.abs(np.diff(run["feet"])).max() < 0.03


def test_at_a_walk_it_turns_the_way_that_the_bar_does(track):
    on = track()
    run = on.ride(6, steer_torque=10, throttle=lambda _: 0.15 * (on["speed"] < 1.2))
    radius = on.settings.wheelbase / (math.tan(on["steer/angle"]) * math.cos(on.settings.rake))
    assert on["steer/angle"] > 0.1
    assert on["angular_rate/z"] == pytest.approx(on["speed"] / radius, rel=0.1)
    assert np.abs(run["position/roll"]).max() < 0.1


def test_it_rolls_down_a_slope_as_its_wheels_inertia_allows(track):
    losses = {"aero": None, "front.rolling_resistance": 0, "rear.rolling_resistance": 0}
    on = track(speed=10, changes=losses, world=plane_world(slope_x=-0.1))
    speeds, bike = on.ride(3, clutch=1)["speed"], on.settings
    wheels = sum(wheel.Iyy / wheel.centre[1] ** 2 for wheel in (bike.bodies.front_wheel, bike.bodies.rear_wheel))
    expected = GRAVITY * math.sin(math.atan(0.1)) * bike.mass / (bike.mass + wheels)
    assert speeds[299] - speeds[199] == pytest.approx(expected, rel=0.01)


def test_a_rider_who_leans_to_the_right_turns_to_the_right(track):
    standing = track()
    standing.ride(3, lean=0.2)
    assert standing["rider_lean"] == pytest.approx(0.2, abs=0.01)
    assert track(speed=15).ride(5, lean=0.2, throttle=0.2)["position/yaw"][-1] < -0.02


def test_full_throttle_lifts_the_front_and_loops_the_bike(track):
    on = track("gsxr1000", 15, {"bodies.frame.centre": [0.6, 0.55]})
    run = on.ride(4, throttle=1)
    assert np.mean(run["tyre/front/load"] == 0) > 0.5
    assert on.bike.fallen
    assert on["position/pitch"] < -1


def test_a_stoppie_comes_down_again_when_the_brake_is_released(track):
    on = track(speed=25, changes={"front.brake_torque": 1400, "bodies.frame.centre": [0.72, 0.66]})
    on.ride(3, until=lambda: on["position/pitch"] > 0.2, front_brake=lambda time: min(2 * time, 1), clutch=1)
    assert (on["position/pitch"] > 0.2, on["tyre/rear/load"]) == (True, 0)
    on.ride(2, clutch=1)
    assert not on.bike.fallen
    assert on["tyre/rear/load"] == pytest.approx(on.settings.static_loads[1], rel=0.1)


@pytest.mark.parametrize(("grip", "falls"), [(1.0, False), (0.25, True)])
def test_a_turn_that_needs_more_grip_than_there_is_ends_in_a_fall(track, grip, falls):
    on = track(speed=15, world=plane_world(grip=grip))
    on.ride(8, steer_torque=10, throttle=0.2)
    assert on.bike.fallen == falls


def flailing(seed):
    """Keys pressed at random, each all the way, for a third of a second to two."""
    random = np.random.default_rng(seed)

    def key(*values):
        changes = np.cumsum(random.uniform(0.3, 2, 200))
        held = random.choice(values, 201)
        return lambda time: float(held[np.searchsorted(changes, time)])

    return {
        "throttle": key(0, 1, 1),
        "front_brake": key(0, 0, 0, 1),
        "rear_brake": key(0, 0, 0, 1),
        "steer_torque": key(-12, 0, 12),
    }


@pytest.mark.parametrize("name", BIKES)
@pytest.mark.parametrize("seed", [1, 2])
def test_with_the_assist_a_novice_cannot_fall(track, name, seed):
    on = track(name)
    run = on.ride(40, assist=1, **flailing(seed))
    assert not on.bike.fallen
    assert 0.3 < np.abs(run["position/roll"]).max() < math.radians(45)


def test_without_the_assist_that_novice_falls(track):
    on = track()
    on.ride(40, **flailing(1))
    assert on.bike.fallen


@pytest.mark.parametrize("speed", [8, 20, 45])
def test_with_the_assist_a_steer_torque_asks_for_a_lean(track, speed):
    on = track(speed=speed)
    on.ride(3, assist=1, steer_torque=10, throttle=0.25)
    assert math.degrees(on["position/roll"]) == pytest.approx(30, abs=3)
    assert on["angular_rate/z"] < 0
    on.ride(3, assist=1, throttle=0.25)
    assert abs(on["position/roll"]) < 0.02


def test_more_assist_rights_the_bike_sooner(track):
    leans = []
    for assist in (0, 0.1, 0.4, 1):
        on = track(speed=25)
        on.ride(3, assist=1, steer_torque=8, throttle=0.3)
        leans.append(on.ride(1.5, assist=assist, throttle=0.3)["position/roll"][-1])
    assert np.all(np.diff(leans) < 0)


@pytest.mark.parametrize("control", ["throttle", "clutch", "front_brake", "steer_torque", "lean", "shift", "assist"])
def test_a_control_that_is_not_a_number_is_a_fault_and_moves_nothing(track, control):
    on = track(speed=10)
    before = on.signals.row.copy()
    with pytest.raises(FaultError, match="diverged"):
        on.bike.step(Controls(**{control: math.nan}))
    assert np.array_equal(on.signals.row, before)


def test_placing_it_again_forgets_the_ride_before(track):
    on = track()
    first = on.ride(6, assist=0.7, **flailing(3))
    on.bike.place(0.0, 0.0)
    np.testing.assert_equal(on.ride(6, assist=0.7, **flailing(3)), first)


def test_with_nothing_to_tip_it_it_stays_upright_even_where_it_is_unstable(track):
    on = track(speed=35)
    run = on.ride(7, front_brake=0.6, rear_brake=1)
    assert run["tyre/rear/slip"].min() < -0.9
    assert not run["position/roll"].any()
