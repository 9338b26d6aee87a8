"""The other vehicles under their autopilots, each beside the time that it simulates, which a sleep stands for."""

import time

import pytest

from motorig.files.changes import with_changes
from motorig.signals import Signals
from motorig.units import TICK_HZ
from motorig.vehicles.loading import build_vehicle, read_vehicle
from motorig.world.tracks import load_world

SECONDS, ROUNDS = 10, 3  # long enough to go round the rock, and onto the stairs
CASES = {
    "chassis on the lake road": ("chassis", "lake", {}),
    "skid on the hill": ("skid", "hill", {}),
    "tracked on the hill": ("tracked", "hill", {}),
    "tracked on a hill of sand": ("tracked", "hill", {"soil": "dry_sand"}),
    "tracked on stairs": ("tracked", "stairs", {}),
    "balance on the flat": ("balance", "flat", {}),
}


@pytest.mark.benchmark(group="other vehicles")
def test_real_time(benchmark):
    benchmark.pedantic(time.sleep, args=(SECONDS,))


@pytest.mark.benchmark(group="other vehicles", timer=time.process_time)  # so that a busy machine gives the same
@pytest.mark.parametrize("case", CASES)
def test_vehicle(benchmark, case):
    name, track, changes = CASES[case]
    vehicle = build_vehicle(with_changes(read_vehicle(name)[1], changes, case), load_world(track), Signals())
    pilot = vehicle.autopilot()

    def start():
        vehicle.place(0.0, 0.0)
        pilot.restart(0.0)

    def run():
        for tick in range(SECONDS * TICK_HZ):
            vehicle.step(pilot.step(tick / TICK_HZ))

    benchmark.pedantic(run, setup=start, rounds=ROUNDS)
    assert vehicle.body[0] > 3
