"""Finds the rider that the user named."""

from pathlib import Path

from motorig.errors import InputError, suggestion
from motorig.ride.bench import BenchSettings
from motorig.riders.keys import KeysRider
from motorig.riders.rider import PersonOnRig, Rider
from motorig.riders.script import read_script
from motorig.telemetry.commands import Commands
from motorig.vehicles.vehicle import Vehicle

RIDERS = ["auto", "keys", "boards", "bridge"]


def load_rider(name: str, vehicle: Vehicle, commands: Commands, bench: BenchSettings) -> Rider:
    """A rider whose controls come from another process registers for them with `commands`."""
    if name == "auto":
        return vehicle.autopilot()
    if name == "boards":
        return PersonOnRig()
    if name == "keys":
        if bench.has_hardware and not bench.view.keys_move_real_rig:
            raise InputError(
                "--rider keys would move a real rig. Use --rider boards, or allow it in the bench file "
                "with keys_move_real_rig = true under [view]."
            )
        return KeysRider(commands, vehicle.lean_steering, vehicle.motion)
    path = Path(name)
    if not path.suffix and not path.exists():
        raise InputError(f"There is no rider or file called '{name}'. {suggestion(name, RIDERS)}")
    return read_script(path)
