"""The whole ride: its tick, its lateness, its delays and its memory."""

import json
import subprocess
import sys
import time

import numpy as np
import psutil
import pytest

from motorig import Recording, Ride, RideOptions
from motorig.real_time import real_time
from motorig.ride.clock import WallClock

TICKS_PER_ROUND = 1000  # four of the recorder's chunks
WALL_CLOCK_S = 20
SHORT_S, LONG_S = 360, 3600
# A child's peak memory starts from its parent's, so a small process in between reads it.
MEASURED = """
import resource, subprocess, sys
subprocess.run([sys.executable, "-m", "motorig", *sys.argv[1:]], check=True, stdout=sys.stderr)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1000)
"""


def once(benchmark, work, *arguments):
    return benchmark.pedantic(work, arguments, rounds=1)


def motorig(*arguments):
    command = [sys.executable, "-m", "motorig", *map(str, arguments), "--json"]
    return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)


def test_whole_tick(benchmark, tmp_path):
    options = RideOptions(fast=True, cueing="classical", start_speed=20, seconds=1e6, out=tmp_path / "ride.mcap")
    with Ride(options) as ride:

        def second():
            for _ in range(TICKS_PER_ROUND):
                ride.step()

        benchmark.pedantic(second, rounds=60, warmup_rounds=2)
    assert (ride.falls, ride.faults) == (0, [])
    benchmark.extra_info["per_round"] = TICKS_PER_ROUND


def test_ride_lateness(benchmark, tmp_path):
    once(benchmark, motorig, "ride", "--seconds", WALL_CLOCK_S, "--out", tmp_path / "ride.mcap")
    lateness = Recording(tmp_path / "ride.mcap").arrays(["ride/lateness"])["ride/lateness"]
    assert len(lateness) == 1000 * WALL_CLOCK_S
    benchmark.extra_info["p99_s"] = np.percentile(lateness, 99)


def test_empty_loop_lateness(benchmark):
    def loop():
        with real_time() as refusal:
            clock = WallClock()
            benchmark.extra_info["real_time"] = refusal is None
            return [clock.wait() or clock.late_ns for _ in range(1000 * WALL_CLOCK_S)]

    benchmark.extra_info["p99_s"] = np.percentile(once(benchmark, loop), 99) * 1e-9


def test_delays(benchmark):
    delays = once(benchmark, motorig, "latency", "--boards", "micropython", "--seconds", WALL_CLOCK_S)
    benchmark.extra_info.update({f"{path}_p99_s": delay["p99_ms"] / 1000 for path, delay in delays.items()})


@pytest.fixture(scope="module")
def long_rides(tmp_path_factory):
    """Each recording, and the ride process's memory in MB by the second."""
    rides = {}
    for seconds in (SHORT_S, LONG_S):
        path = tmp_path_factory.mktemp("ride") / "ride.mcap"
        command = [sys.executable, "-m", "motorig", "ride", "--fast", "--seconds", str(seconds), "--out", path]
        with psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as ride:
            memory = []
            while ride.poll() is None:
                memory.append(ride.memory_info().rss / 1e6)
                time.sleep(1)
        assert ride.returncode == 0
        rides[seconds] = path, [each for each in memory[5:-1] if each]
    yield rides
    for path, _ in rides.values():
        path.unlink()


def test_ride_memory(benchmark, long_rides):
    memory = once(benchmark, lambda: long_rides[LONG_S][1])
    benchmark.extra_info.update(peak_mb=max(memory), start_mb=memory[len(memory) // 10])


@pytest.mark.parametrize("seconds", [SHORT_S, LONG_S])
def test_export(benchmark, long_rides, tmp_path, seconds):
    command = [sys.executable, "-c", MEASURED, "export", long_rides[seconds][0], tmp_path / "ride.parquet"]
    benchmark.extra_info["peak_mb"] = float(once(benchmark, subprocess.check_output, command))
    (tmp_path / "ride.parquet").unlink()
