from functools import cache

import numpy as np
import pytest

from motorig.controls import Controls
from motorig.files.changes import with_changes
from motorig.signals import Signals
from motorig.units import TICK_HZ
from motorig.vehicles.loading import build_vehicle, read_vehicle
from motorig.world.world import plane_world


@cache
def _built_in(name):
    return read_vehicle(name)[1]


def _settings(name="bandit", changes=None):
    return with_changes(_built_in(name), changes or {}, "the test")


@pytest.fixture(scope="session")
def bike_settings():
    return _settings


class Track:
    """A motorcycle alone in its world, with no rig."""

    def __init__(self, name="bandit", speed=0.0, changes=None, world=None):
        self.signals = Signals()
        self.settings = _settings(name, changes)
        self.bike = build_vehicle(self.settings, world or plane_world(), self.signals)
        self.bike.place(0.0, speed)

    def __getitem__(self, name):
        return self.signals[f"vehicle/{name}"]

    def ride(self, seconds, until=lambda: False, **controls):
        """Each signal every 10 ms, without its prefix. A control is a value, or a function of time. A fall ends it."""
        rows = []
        for sample in range(round(seconds * 100)):
            held = Controls(**{key: each(sample / 100) if callable(each) else each for key, each in controls.items()})
            for _ in range(TICK_HZ // 100):
                self.bike.step(held)
            rows.append(self.signals.row.copy())
            if self.bike.fallen or until():
                break
        names = [name.removeprefix("vehicle/") for name in self.signals.units]
        return dict(zip(names, np.transpose(rows), strict=True), time=np.arange(1, len(rows) + 1) / 100)


@pytest.fixture(scope="session")
def track():
    return Track
