import math

import numpy as np
import pytest

from motorig.errors import InputError
from motorig.world.gpx import east_and_north
from motorig.world.tracks import import_road, load_world
from motorig.world.world import Probe

# The length of a degree at 45° on WGS 84, from the usual series: 111,132 m of latitude and 78,847 m of longitude.
NORTH, EAST = 111_132.0, 78_847.0


def gpx(*segments, name="Ring", kind="trk"):
    def point(x, y, z):
        height = "" if math.isnan(z) else f"<ele>{z}</ele>"
        return f'<{kind}pt lat="{45 + y / NORTH:.9f}" lon="{9 + x / EAST:.9f}">{height}</{kind}pt>'

    parts = ["".join(point(*each) for each in segment) for segment in segments]
    body = "".join(f"<trkseg>{part}</trkseg>" for part in parts) if kind == "trk" else parts[0]
    return f'<?xml version="1.0" encoding="UTF-8"?><gpx version="1.1"><{kind}><name>{name}</name>{body}</{kind}></gpx>'


def circle(radius=50.0, angles=None, z=0.0):
    angles = np.linspace(0, math.tau, 60, endpoint=False) if angles is None else angles
    return np.column_stack([radius * np.cos(angles), radius * np.sin(angles), np.broadcast_to(z, angles.shape)])


def figure_of_eight(climb):
    turn = np.linspace(0, math.tau, 200, endpoint=False)
    rows = np.column_stack([200 * np.cos(turn), 100 * np.sin(2 * turn), climb / 2 * np.sin(turn)])
    return "x,y,z\n" + "".join(f"{x},{y},{z}\n" for x, y, z in rows)


def test_degrees_become_the_right_metres():
    plan = east_and_north(*np.radians([[44.995, 45, 45.005], [8.995, 9, 9.005]]))
    assert plan[2] - plan[0] == pytest.approx([EAST / 100, NORTH / 100], abs=0.05)


def test_a_dirty_circle_keeps_its_radius_and_stays_flat(motorig, write, tmp_path):
    steps = np.random.default_rng(3).uniform(0.2, 3, 70)
    points = circle(angles=math.tau * np.cumsum(steps) / steps.sum(), z=1850.0)
    points[31, 2] -= 1800
    points = np.repeat(points, [4 if at % 9 == 0 else 1 for at in range(70)], axis=0)

    result = motorig("track", write("dirty.gpx", gpx(points)), "--json", "--out", "map.png").json
    assert result["min_radius_m"] == pytest.approx(50, rel=0.05)
    assert result["length_m"] == pytest.approx(100 * math.pi, rel=0.01)
    assert result["max_slope"] < 0.01
    assert "repeated points" in result["repairs"][1]
    assert "Dropped 1 height spike, up to 1800 m out of line." in result["repairs"]
    assert (tmp_path / "map.png").read_bytes().startswith(b"\x89PNG")


def test_a_receivers_scatter_is_smoothed_away(write):
    points = circle(150, np.linspace(0, math.tau, 120, endpoint=False)) + np.random.default_rng(1).normal(
        0, 1, (120, 3)
    )
    _, road, repairs = import_road(write("noisy.gpx", gpx(points)))
    assert road.length == pytest.approx(300 * math.pi, rel=0.01)
    assert 1 / road.curvature.max() > 50
    assert np.abs(road.slope).max() < 0.03
    assert any(repair.startswith("Smoothed the line") for repair in repairs)


def test_segments_are_joined_and_the_loop_is_closed(write):
    points = circle()
    _, road, repairs = import_road(write("parts.gpx", gpx(points[:20], points[22:57])))
    assert road.closed
    assert road.length == pytest.approx(100 * math.pi, rel=0.01)
    assert repairs[:2] == ["Joined 2 segments, across gaps of up to 16 m.", "Closed the loop across a gap of 21 m."]


def test_only_the_first_of_several_laps_is_kept(write):
    _, road, repairs = import_road(write("laps.gpx", gpx(circle(angles=np.linspace(0, 2.6 * math.tau, 150)))))
    assert road.closed
    assert road.length == pytest.approx(100 * math.pi, rel=0.01)
    assert repairs[0].startswith("Kept the first lap")


@pytest.mark.parametrize(
    ("missing", "slope", "repair"), [(slice(10, 30), 0.05, "Filled in 20"), (slice(None), 0, "Made")]
)
def test_missing_heights_are_filled_in(write, missing, slope, repair):
    points = np.outer(np.arange(50), [10, 0, 0.5])
    points[missing, 2] = math.nan
    _, road, repairs = import_road(write("hill.gpx", gpx(points, kind="rte")))
    assert not road.closed
    assert road.slope[:-1] == pytest.approx(slope, abs=1e-3)
    assert repairs[0].startswith(repair)


def test_a_stray_fix_is_dropped(write):
    points = circle()
    points[17, :2] += 4000
    _, road, repairs = import_road(write("stray.gpx", gpx(points)))
    assert road.length == pytest.approx(100 * math.pi, rel=0.01)
    assert repairs == ["Dropped 1 stray point."]


def test_there_and_back_keeps_one_way(write):
    out = np.outer(np.arange(60), [10, 0, 0])
    _, road, repairs = import_road(write("back.gpx", gpx([*out, *out[-2:30:-1]])))
    assert road.length == pytest.approx(590, abs=15)
    assert "turns on the spot" in repairs[-1]


@pytest.mark.native
@pytest.mark.parametrize(("climb", "apart", "repair"), [(10, 10, "Built 1 bridge"), (2, 0, "Made 1 level junction")])
def test_a_wheel_keeps_to_its_own_road_at_a_crossing(write, climb, apart, repair):
    path = write("eight.csv", figure_of_eight(climb))
    assert import_road(path)[2][0].startswith(repair)
    world = load_world(str(path))
    road, probe = world.road, Probe(world, 0.0)
    assert [probe(x, y).height for x, y in zip(road.x, road.y, strict=True)] == pytest.approx(road.z, abs=0.01)
    assert np.ptp(road.z[np.hypot(road.x, road.y) < 1]) == pytest.approx(apart, abs=0.05)


LAUGHS = '<?xml version="1.0"?><!DOCTYPE gpx [<!ENTITY a "aaaaaaaa">]><gpx>&a;</gpx>'


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("cut.gpx", gpx(circle())[:900], "cut short"),
        ("empty.gpx", "", "cut short"),
        ("entities.gpx", LAUGHS, "entities"),
        ("waypoints.gpx", '<gpx><wpt lat="1" lon="2"/></gpx>', "not only waypoints"),
        ("pole.gpx", gpx(circle()).replace('lat="45.000000000"', 'lat="450"', 1), "point 1 has lat 450"),
        ("word.gpx", gpx(circle()).replace("45.000000000", "north", 1), "not valid GPX"),
        ("short.gpx", gpx(circle()[:2]), "2 distinct points"),
        ("huge.gpx", 21_000_000, "limit of 20 MB"),
        ("long.csv", "x,y\n0,0\n3e5,0\n6e5,0\n9e5,0\n", "500 km"),
        ("degrees.csv", "x,y\n9.001,45\n9.002,45.001\n9.003,45\n9.004,45.002\n", "in metres"),
        ("width.csv", "x,y,width_left\n0,0,4\n30,0,-4\n60,0,4\n90,0,4\n", "line 3: each width"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 16 else "",
)
def test_a_bad_file_is_refused_with_its_cause(write, name, content, words):
    with pytest.raises(InputError, match=f"{name}.*{words}"):
        import_road(write(name, " " * content if isinstance(content, int) else content))


def test_the_virtual_rider_laps_an_imported_gpx(ride_fast, write):
    turn = np.linspace(0, math.tau, 70, endpoint=False)
    points = circle(70, turn, 300 + 3 * np.sin(turn)) * [1.4, 1, 1] + np.random.default_rng(2).normal(0, 0.5, (70, 3))
    summary, _ = ride_fast(track=str(write("ride.gpx", gpx(points))), boards="none", laps=1)
    assert (summary["laps"], summary["falls"], summary["off_track_s"], summary["faults"]) == (1, 0, 0, [])
