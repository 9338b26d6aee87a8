"""Finds the rider that the user named."""

from pathlib import Path

from motorig.errors import InputError, suggestion
from motorig.ride.bench import BenchSettings
from motorig.riders.rider import PersonOnRig, Rider
from motorig.riders.script import read_script
from motorig.telemetry.commands import Commands
from motorig.vehicles.vehicle import Vehicle

RIDERS = ["auto", "boards"]


def load_rider(name: str, vehicle: Vehicle, commands: Commands, bench: BenchSettings | None = None) -> Rider:
    """A rider whose controls come from another process registers for them with `commands`."""
    if name == "auto":
        return vehicle.autopilot()
    if name == "boards":
        return PersonOnRig()
    path = Path(name)
    if not path.suffix and not path.exists():
        raise InputError(f"There is no rider or file called '{name}'. {suggestion(name, RIDERS)}")
    return read_script(path)
