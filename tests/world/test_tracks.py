import math

import numpy as np
import pytest

from motorig.motion import Motion
from motorig.signals import Signals
from motorig.units import CUE_S
from motorig.world.collisions import Collisions
from motorig.world.referee import Referee
from motorig.world.terrain import ASPHALT, GRASS, Terrain
from motorig.world.tracks import load_world
from motorig.world.world import Obstacle, Probe, plane_world, terrain_world


@pytest.fixture(scope="module")
def oval():
    return load_world("oval")


@pytest.fixture(scope="module")
def lake():
    return load_world("lake")


@pytest.mark.native
def test_the_oval_is_banked_into_its_bends(oval):
    x, y, heading = oval.place_at(oval.road.length / 4)
    inward = np.array([-math.sin(heading), math.cos(heading), 0])
    assert math.degrees(math.asin(inward @ oval.surface(x, y).normal)) == pytest.approx(10, abs=0.05)


@pytest.mark.native
def test_the_verge_meets_the_road_without_a_step_and_has_its_own_grip(lake):
    road, probe = lake.road, Probe(lake, 0.0)
    for inside, outside in zip(road.beside(road.left - 0.02)[::7], road.beside(road.left + 0.02)[::7], strict=True):
        paved, verge = probe(*inside[:2]), probe(*outside[:2])
        assert ((paved.grip, paved.roughness), (verge.grip, verge.roughness)) == (ASPHALT, GRASS)
        assert verge.height == pytest.approx(paved.height, abs=0.02)


def test_the_lake_has_hills_water_rocks_and_trees_and_none_of_them_on_the_road(lake):
    assert np.ptp(lake.road.z) > 15
    assert lake.terrain.heights.min() < lake.water_level < lake.road.z.min()
    assert {"rock", "pine", "tree"} <= {each.kind for each in lake.obstacles}
    assert not any(lake.surface(each.x, each.y).on_road for each in lake.obstacles)


@pytest.mark.native
def test_a_terrain_gives_heights_and_stops_rays():
    x, y = np.meshgrid(np.arange(9.0), np.arange(9.0))
    world = terrain_world("ramp", Terrain(0.5 * x + 0.25 * y, 0.0, 0.0, 1.0))
    assert world.surface(2.3, 4.9).height == pytest.approx(0.5 * 2.3 + 0.25 * 4.9)
    assert world.surface(2.3, 4.9).normal == pytest.approx(np.array([-2, -1, 4]) / math.sqrt(21))
    assert world.cast_ray((0, 2, 2.2), (1, 0, 0), 10) == (pytest.approx(3.4), None)


def test_a_lap_time_is_the_length_over_the_speed(oval):
    road, referee, speed = oval.road, Referee(oval, Signals()), 31.0
    along = road.spacing * np.arange(len(road.x))
    covered = speed * CUE_S * np.arange(1, 2.01 * road.length / speed / CUE_S)
    for x, y in zip(*(np.interp(covered, along, axis, period=road.length) for axis in (road.x, road.y)), strict=True):
        referee.watch(Motion(0.0, position=(x, y, 0.0)))
    assert referee.lap_times == pytest.approx([road.length / speed] * 2, abs=1e-4)


@pytest.mark.parametrize(("aside", "kmh", "fatal"), [(0.8, 49, False), (0.8, 51, True), (0.9, 90, None)])
def test_a_collision_ends_the_ride_only_above_50_kmh(aside, kmh, fatal):
    world = plane_world()
    world.obstacles.append(Obstacle(20, aside, 0.5, 5, "pine"))  # the motorcycle is 0.35 m wide each way
    collisions = Collisions(world, "motorcycle", Signals())
    motions = (Motion(0.0, position=(x, 0.0, 0.0), speed=kmh / 3.6) for x in np.arange(0, 30, 0.1))
    hit = next(filter(None, map(collisions.watch, motions)), None)
    assert (hit and hit.fatal) is fatal
    assert hit is None or str(hit) == f"The rider hit a tree at {kmh} km/h."


def test_the_lake_cannot_be_ridden_through(lake):
    depths = Motion(0.0, position=(15.0, 150.0, lake.surface(15, 150).height), speed=5)
    assert Collisions(lake, "motorcycle", Signals()).watch(depths).what == "the water"


def test_the_virtual_rider_laps_the_lake(ride_fast):
    summary, _ = ride_fast(track="lake", boards="none", laps=1)
    assert (summary["laps"], summary["falls"], summary["off_track_s"], summary["faults"]) == (1, 0, 0, [])
    assert summary["lap_times_s"] == pytest.approx([summary["seconds"]], abs=0.01)
