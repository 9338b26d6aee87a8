import pytest

from motorig.controls import Controls
from motorig.files.changes import with_changes
from motorig.lab.vehicle_trials.log import Log
from motorig.signals import Signals
from motorig.vehicles.loading import build_vehicle, read_vehicle
from motorig.world.world import plane_world


@pytest.fixture
def make():
    """A built-in vehicle at the start of its world, with some settings changed."""

    def build(name, world=None, changes=None, speed=0.0):
        settings = with_changes(read_vehicle(name)[1], changes or {}, "test")
        vehicle = build_vehicle(settings, world or plane_world(), Signals())
        vehicle.place(0.0, speed)
        return vehicle

    return build


@pytest.fixture
def hold():
    """Keeps the controls still for a while, and returns every signal."""

    def run(vehicle, seconds, **controls):
        log, held = Log(vehicle.signals), Controls(**controls)
        while log.time < seconds:
            vehicle.step(held)
            log.tick()
        return log.columns()

    return run
