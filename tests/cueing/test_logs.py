import zipfile

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from motorig.cueing.logs.mounting import Hints
from motorig.cueing.logs.reading import read_log
from motorig.errors import InputError
from motorig.units import GRAVITY

OURS = "time,specific_force/x,specific_force/y,specific_force/z,angular_rate/x,angular_rate/y,angular_rate/z"
ON_THE_TANK = Rotation.from_euler("zyx", [100, -25, 8], degrees=True)  # from the bike's axes to a phone's
AT_REST = np.array([0, 0, GRAVITY])


def csv(header, *columns, every=5, delimiter=","):
    rows = np.column_stack(columns)[::every]
    return "\n".join([header, *(delimiter.join(f"{value:.6f}" for value in row) for row in rows)])


def parts(log):
    return log["time"], log["specific_force"], log["angular_rate"]


def assert_same_motion(found, ride, force=0.01, rate=0.001):
    assert len(ride) - len(found) < 20
    assert np.abs(found["specific_force"] - ride["specific_force"][: len(found)]).max() < force
    assert np.abs(found["angular_rate"] - ride["angular_rate"][: len(found)]).max() < rate
    assert np.abs(found["attitude"][:, 0] - ride["attitude"][: len(found), 0]).max() < 0.08


@pytest.mark.parametrize(
    ("header", "sizes", "note"),
    [
        (OURS, (1, 1, 1), None),
        (OURS.replace(",", ",vehicle/"), (1, 1, 1), None),
        ("Time [ms],fx [g],fy [g],fz [g],p [deg/s],q [deg/s],r [deg/s]", (1000, 1 / GRAVITY, 57.29578), None),
        ("time_ms,fx_g,fy_g,fz_g,roll_rate_dps,pitch_rate_dps,yaw_rate_dps", (1000, 1 / GRAVITY, 57.29578), None),
        (OURS, (1000, 1, 1), "milliseconds"),
        (OURS, (1, 1 / GRAVITY, 1), "in g"),
        (OURS, (1, 1, 57.29578), "in °/s"),
    ],
)
def test_a_plain_csv_is_read_in_any_units(write, winding_road, header, sizes, note):
    columns = (size * part for size, part in zip(sizes, parts(winding_road), strict=True))
    log = read_log(write("ride.csv", csv(header, *columns)))
    assert_same_motion(log, winding_road)
    assert [note in line for line in log.notes] == [True] * bool(note)


def test_a_force_without_gravity_gets_it_back_at_the_bikes_lean(write, winding_road):
    time, force, rate = parts(winding_road)
    lean = winding_road["attitude"][:, 0]
    linear = force - GRAVITY * np.column_stack([0 * lean, np.sin(lean), np.cos(lean)])
    log = read_log(write("ride.csv", csv(OURS, time, linear, rate)))
    assert_same_motion(log, winding_road, force=0.7)
    assert "leaves out gravity" in log.notes[0]


def phyphox_files(ride, force="Acceleration", location=True):
    def titles(name, unit):
        return ";".join(['"Time (s)"', *(f'"{name} {axis} ({unit})"' for axis in "xyz")])

    time, forces, rates = parts(ride)
    forces = forces - (force != "Acceleration") * AT_REST
    files = {
        "Accelerometer.csv": csv(titles(force, "m/s^2"), time, ON_THE_TANK.apply(forces), delimiter=";"),
        "Gyroscope.csv": csv(titles("Gyroscope", "rad/s"), time, ON_THE_TANK.apply(rates), every=3, delimiter=";"),
        "Location.csv": csv('"Time (s)";"Velocity (m/s)"', time, ride["speed"], every=250, delimiter=";"),
    }
    return {name: text.replace(".", ",") for name, text in files.items() if location or name != "Location.csv"}


@pytest.mark.parametrize(("location", "evidence"), [(True, "change of speed"), (False, "rolls into its turns")])
@pytest.mark.parametrize("given", ["ride.zip", "Accelerometer.csv", "."])
def test_a_phone_at_any_angle_is_turned_to_the_bikes_axes(write, tmp_path, winding_road, location, evidence, given):
    with zipfile.ZipFile(tmp_path / "ride.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in phyphox_files(winding_road, location=location).items():
            archive.writestr(name, text) if given == "ride.zip" else write(name, text)
    log = read_log(tmp_path / given)
    assert_same_motion(log, winding_road, force=0.15, rate=0.01)
    assert evidence in log.notes[0]


def test_a_phone_log_without_gravity_must_be_told_which_way_is_up(write, winding_road):
    path = write("Raw Data.csv", phyphox_files(winding_road, "Linear Acceleration")["Accelerometer.csv"])
    with pytest.raises(InputError, match=r"no gravity.*--up"):
        read_log(path)
    assert "no angular rate" in read_log(path, Hints("y", "z")).notes[0]


def test_a_straight_ride_cannot_show_its_mounting_until_told(write):
    time = np.arange(0, 5, 0.004)
    force = np.outer(np.sin(time), (0, -1, 0)) - AT_REST
    path = write("imu.csv", csv("t,ax,ay,az,gx,gy,gz", time, force, 0 * force))
    with pytest.raises(InputError, match="Pass --forward"):
        read_log(path)
    with pytest.raises(InputError, match=r"up is .*not z"):
        read_log(path, Hints("-y", "z"))
    log = read_log(path, Hints("-y", "-z"))
    assert log["specific_force"][400] == pytest.approx((np.sin(1.6), 0, GRAVITY), abs=1e-3)


def racechrono(ride, to_the_left=1):
    time, lean, bearing = ride["time"], ride["attitude"][:, 0], (350 - np.degrees(ride["attitude"][:, 2])) % 360
    header = (
        'This file is created using RaceChrono Pro.\nFormat,3\nSession title,"Test"\nNote,\n\n'
        "timestamp,elapsed_time,bearing,speed,lateral_acc,longitudinal_acc,speed\n"
        "unix time,s,deg,m/s,G,G,m/s\n,,100: gps,100: gps,calc,calc,200: obd"
    )
    along, across = ride["specific_force"][:, 0] / GRAVITY, -to_the_left * np.tan(lean)
    return csv(header, time + 1.7e9, time, bearing, ride["speed"], across, along, 0 * time, every=10)


@pytest.mark.parametrize("to_the_left", [1, -1])
def test_a_racechrono_lap_becomes_balanced_turns(write, winding_road, to_the_left):
    path = write("lap.csv", racechrono(winding_road, to_the_left))
    log = read_log(path)
    assert_same_motion(log, winding_road, force=0.1, rate=0.04)
    assert len(log.notes) == 1 + (to_the_left < 0)
    car = read_log(path, Hints(upright=True))
    sideways = -GRAVITY * np.tan(winding_road["attitude"][: len(car), 0])
    assert car["specific_force"][:, 1] == pytest.approx(sideways, abs=0.2)
    assert not car["attitude"].any()


def test_short_gaps_are_bridged_and_long_ones_flagged(write, winding_road):
    lines = csv(OURS, *parts(winding_road)).splitlines()
    lines[300] = lines[300].rpartition(",")[0] + ","
    log = read_log(write("ride.csv", "\n".join(lines[:100] + lines[110:500] + lines[600:] + lines[-1:])))
    assert log.gaps == [pytest.approx((9.964, 11.984))]
    assert log["time"][~log.present][[0, -1]] == pytest.approx((9.964, 11.984), abs=0.005)
    assert log.notes[0] == "Short gaps that were bridged: 1."
    assert "from 9.96 s to 11.98 s" in log.notes[1]
    assert log["specific_force"][490:560] == pytest.approx(winding_road["specific_force"][490:560], abs=0.02)


def test_vibration_in_a_fast_log_does_not_alias_into_slow_motion(write):
    time = np.arange(0, 2, 0.001)
    shaking = np.outer(np.cos(2 * np.pi * 250 * time), (5, 0, 0)) + AT_REST
    log = read_log(write("fast.csv", csv(OURS, time, shaking, 0 * shaking, every=1)))
    assert np.abs(log["specific_force"][2:-2, 0]).max() < 0.01


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", "", "has no header"),
        ("a.csv", f"{OURS}\n0,0,0,9.8,0,0,0", "two or more times"),
        ("a.csv", f"{OURS}\n0,0,0,9.8,0,0,0\n1,nan,0,9.8,0,0,0", "line 3: .*finite"),
        ("a.csv", f"{OURS}\n0,0,0,9.8,0,0,0\n1,1e30,0,9.8,0,0,0", "line 3: .*no ride gives"),
        ("a.csv", f"{OURS}\n1,0,0,9.8,0,0,0\n0,0,0,9.8,0,0,0", "line 3: time goes back"),
        ("a.csv", f"{OURS}\n0,0,0,9.8,0,0,0\n1e9,0,0,9.8,0,0,0", "4 hours"),
        ("a.csv", f"{OURS}\n0,0,0,-9.8,0,0,0\n1,0,0,-9.8,0,0,0", "ours points up"),
        ("a.csv", "time,fx,fy\n0,0,0\n1,0,0", "no column 'fz'"),
        ("a.csv", "time,fx,fy,fz,fz\n0,0,0,9,9\n1,0,0,9,9", "two columns called 'fz'"),
        ("a.csv", "time,fx,fy,fz,gx,gy\n0,0,0,9.8,0,0\n1,0,0,9.8,0,0", "no column 'gz'"),
        ("a.csv", "time,throttle\n0,0\n1,1", "no motion that can be read"),
        ("a.csv", "time,ax (N),ay (N),az (N)\n0,0,0,9\n1,0,0,9", "unknown unit"),
        ("a.csv", "time,ax,ay,az\n0,0,0,16384\n1,0,0,16384", "not gravity in any unit"),
        ("a.csv", "time,ax,ay,az,gx,gy,gz\n0,0,0,9.8,5,0,0\n1,0,0,9.8,5,0,0", "may be rad/s or °/s"),
        ("a.csv", OURS + "".join(f"\n{t},0,0,9.8,0,0,0" for t in range(200)), "no stated unit"),
        ("a.zip", "not a zip", "cannot be unpacked"),
        ("a.xls", "", "Export the ride as CSV"),
        ("a.mcap", "not a recording", "not an MCAP"),
    ],
    ids=lambda value: value[-20:],
)
def test_what_is_wrong_or_ambiguous_is_refused_with_the_cure(write, name, text, message):
    with pytest.raises(InputError, match=message):
        read_log(write(name, text))
