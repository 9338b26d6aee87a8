import math

import numpy as np
import pytest
from scipy.optimize import brentq

from motorig.lab.vehicle_trials.hill_run import run_course
from motorig.vehicles.skid_steer.soils import SOILS
from motorig.world.courses import STAIR_RUN_UP, stairs
from motorig.world.world import plane_world

pytestmark = pytest.mark.native

G = 9.81
LENGTH, WIDTH = 0.7, 0.08  # of a main track on the ground
WEIGHT = 30 * G
# Bekker's formula is for an even pressure, so the front tracks must neither tip the hull nor touch the soil.
EVEN = {"hull.mass": 29.9, "front_tracks.mass": 0.1, "front_tracks.angle_deg": 90, "front_tracks.idler_radius": 0.022}
EVEN |= {"front_tracks.sprocket_radius": 0.022, "tracks.stiffness": 1e6, "tracks.damping": 1400}


def loads(signals, part=""):
    return {name: values for name, values in signals.items() if name.startswith(f"robot/load/{part}")}


def test_every_wheel_of_the_four_assemblies_reports_its_load(make, hold):
    signals = hold(make("tracked"), 0.5)
    for assembly, road_wheels, rollers in (
        ("left", 13, 4),
        ("right", 13, 4),
        ("front_left", 5, 2),
        ("front_right", 5, 2),
    ):
        names = [name.rpartition("/")[2].rstrip("0123456789") for name in loads(signals, f"{assembly}/")]
        assert names == ["sprocket", *["wheel"] * road_wheels, "idler", *["roller"] * rollers]
    on_the_ground = [values[-1] for name, values in loads(signals).items() if "roller" not in name]
    assert sum(on_the_ground) == pytest.approx(WEIGHT, rel=1e-3)
    assert signals["robot/load/left/roller2"][-1] == pytest.approx(0.9 * LENGTH / 5 * G, rel=1e-3)


def test_the_wheel_loads_on_a_side_slope_balance_its_moment(make, hold):
    angle = math.radians(20)
    signals = hold(make("skid", plane_world(slope_y=math.tan(angle))), 1, front_brake=1)
    left, right = (sum(values[-1] for values in loads(signals, side).values()) for side in ("left", "right"))
    assert (right - left) * 0.25 == pytest.approx(27 * G * math.sin(angle) * 0.17, rel=0.03)


@pytest.mark.parametrize("name", SOILS)
def test_a_track_sinks_as_bekker_says(make, hold, name):
    soil = SOILS[name]
    expected = (WEIGHT / (2 * WIDTH * LENGTH) / (soil.kc / WIDTH + soil.kphi)) ** (1 / soil.n)
    signals = hold(make("tracked", changes={"soil": name, **EVEN}), 1)
    # the wheels' mountings give by another 0.01 mm
    assert -signals["vehicle/position/z"][-1] == pytest.approx(expected, rel=0.01, abs=2e-5)
    assert signals["robot/sinkage"][-1] == pytest.approx(expected, rel=0.01, abs=1e-6)


def test_the_robot_as_built_sinks_into_dry_sand_by_the_figure_from_the_table(make, hold):
    # (2628 Pa / (990 / 0.08 + 1528430)) ^ (1 / 1.1)
    assert hold(make("tracked", changes={"soil": "dry_sand"}), 1)["robot/sinkage"][-1] == pytest.approx(
        3.04e-3, rel=0.02
    )


@pytest.mark.parametrize("name", ["dry_sand", "clayey_soil_thailand"])
def test_a_wheel_sinks_as_bekker_says(make, hold, name):
    soil, load = SOILS[name], 27 * G / 4
    expected = (3 * load / ((3 - soil.n) * (soil.kc + 0.08 * soil.kphi) * math.sqrt(0.28))) ** (2 / (2 * soil.n + 1))
    height = hold(make("skid", changes={"soil": name}), 1)["vehicle/position/z"][-1]
    assert -height - load / 30_000 == pytest.approx(expected, rel=0.01)


@pytest.mark.parametrize("degrees", [15, 25])
def test_a_track_slips_up_a_sandy_slope_as_janosi_says(make, hold, degrees):
    soil, angle = SOILS["dry_sand"], math.radians(degrees)
    modulus, pressing = soil.kc / WIDTH + soil.kphi, WEIGHT * math.cos(angle)
    sinkage = (pressing / (2 * WIDTH * LENGTH) / modulus) ** (1 / soil.n)
    needed = WEIGHT * math.sin(angle) + 2 * WIDTH * modulus * sinkage ** (soil.n + 1) / (soil.n + 1)
    strength = 2 * WIDTH * LENGTH * soil.cohesion + pressing * math.tan(math.radians(soil.friction_deg))

    def thrust(slip):
        shear = slip * LENGTH / soil.shear_modulus
        return strength * (1 - (1 - math.exp(-shear)) / shear)

    # with its centre of mass on the ground, the slope leaves the pressure even
    changes = {"soil": "dry_sand", **EVEN, "hull.centre_above_axles": -0.09}
    signals = hold(make("tracked", plane_world(slope_x=math.tan(angle)), changes), 5, throttle=0.6)
    slip = 1 - signals["vehicle/speed"][-1] / signals["robot/track_speed/left"][-1]
    assert slip == pytest.approx(brentq(lambda slip: thrust(slip) - needed, 1e-4, 1), rel=0.05)


def test_a_rut_in_snow_resists_as_bekker_says(make, hold):
    soil = SOILS["snow_us"]
    changes = {"soil": "snow_us", **EVEN, "hull.centre_above_axles": -0.09, "motors.drag_force": 0}
    signals = hold(make("tracked", changes=changes), 5, throttle=0.4)
    pressure = WEIGHT / (2 * WIDTH * LENGTH)
    sinkage = (pressure / (soil.kc / WIDTH + soil.kphi)) ** (1 / soil.n)
    assert signals["robot/torque/left"][-1] / 0.09 == pytest.approx(WIDTH * pressure * sinkage / (soil.n + 1), rel=0.03)


@pytest.mark.parametrize(("name", "mass", "radius"), [("tracked", 30, 0.09), ("skid", 27, 0.14)])
def test_a_climb_at_the_wanted_speed_takes_the_torque_and_energy_of_its_height(make, hold, name, mass, radius):
    angle = math.radians(10)
    signals = hold(make(name, plane_world(slope_x=math.tan(angle))), 5, throttle=0.4)
    force = mass * G * math.sin(angle) / 2 + 6
    watts = 20 + 2 * (force * 1.0 + force**2 * 3.2 / 1300)
    assert signals["vehicle/speed"][-1] == pytest.approx(1.0, rel=0.005)
    assert signals["robot/torque/right"][-1] == pytest.approx(force * radius, rel=0.01)
    assert signals["robot/energy"][-1] - signals["robot/energy"][-1001] == pytest.approx(watts, rel=0.01)


@pytest.mark.parametrize("name", ["tracked", "skid"])
def test_it_turns_on_the_spot_stops_turning_when_let_go_and_backs_up(make, hold, name):
    robot = make(name)
    turning = hold(robot, 1, steer_torque=8.0)
    assert turning["vehicle/angular_rate/z"][-1] > 0.5
    assert turning["robot/torque/left"][-1] < 0 < turning["robot/torque/right"][-1]
    backing = hold(robot, 3, clutch=0.4)
    assert backing["vehicle/angular_rate/z"][-1] == pytest.approx(0, abs=0.01)
    assert backing["vehicle/speed"][-1] == pytest.approx(-1, rel=0.01)
    assert hold(robot, 0.5, clutch=0.4, rear_brake=1)["vehicle/speed"][-1] == pytest.approx(0, abs=0.01)


def test_the_gear_lever_swings_the_front_tracks_which_can_lift_the_hull(make, hold):
    robot = make("tracked")
    assert math.degrees(hold(robot, 1, shift=1)["robot/front_angle"][-1]) == pytest.approx(90, abs=1)
    pressed = hold(robot, 3, shift=-1)
    assert math.degrees(pressed["robot/front_angle"][-1]) == pytest.approx(-45, abs=1)
    assert pressed["vehicle/position/pitch"][-1] < -0.15
    assert pressed["robot/load/front_left/idler"][-1] > 20
    assert pressed["robot/load/left/wheel7"][-1] == 0


@pytest.mark.parametrize(("rise", "tread", "friction"), [(0.17, 0.28, 1.2), (0.17, 0.28, 0.8), (0.2, 0.25, 1.2)])
def test_the_tracked_robot_goes_up_and_down_stairs_on_its_front_tracks(make, rise, tread, friction):
    world = stairs(4, rise, tread)
    run = run_course(make("tracked", world, {"friction.static": friction}), world.road.length - STAIR_RUN_UP + 1.5, 60)
    signals = run.signals
    assert run.fault is None
    on_the_landing = np.argmin(np.abs(signals["vehicle/position/x"] - world.road.length / 2))
    assert signals["vehicle/position/z"][[on_the_landing, -1]] == pytest.approx([4 * rise, 0], abs=0.005)
    assert -signals["vehicle/position/pitch"].min() == pytest.approx(math.atan2(rise, tread), abs=0.06)
    on_front_tracks = sum(values for name, values in loads(signals, "front_").items() if "roller" not in name)
    assert on_front_tracks[:on_the_landing].max() > WEIGHT / 4


def test_with_its_front_tracks_held_upright_it_cannot_mount_a_step_that_it_otherwise_can(make):
    changes = {"friction.static": 0.8, "front_tracks.angle_deg": 90, "front_tracks.rate_deg_s": 0}
    run = run_course(make("tracked", stairs(4), changes), 10, 60)
    assert "not moved on" in run.fault.message
    assert run.signals["vehicle/position/x"].max() < STAIR_RUN_UP
