"""An open motorcycle riding simulator.

The names in `__all__` are the public Python API. Each loads on first use, so that `motorig --help` stays quick.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from motorig.controls import Controls
    from motorig.cueing.algorithm import Cueing
    from motorig.errors import InputError, RigError
    from motorig.faults import FaultError
    from motorig.motion import Motion, Pose
    from motorig.ride.options import RideOptions
    from motorig.ride.replay import replay
    from motorig.ride.ride import Ride
    from motorig.riders.rider import Rider
    from motorig.telemetry.memory import MemorySink
    from motorig.telemetry.recording import Recording
    from motorig.telemetry.udp_client import TelemetryClient
    from motorig.vehicles.vehicle import Vehicle

_HOMES = {
    "Controls": "controls",
    "Cueing": "cueing.algorithm",
    "FaultError": "faults",
    "InputError": "errors",
    "MemorySink": "telemetry.memory",
    "Motion": "motion",
    "Pose": "motion",
    "Recording": "telemetry.recording",
    "Ride": "ride.ride",
    "RideOptions": "ride.options",
    "Rider": "riders.rider",
    "RigError": "errors",
    "TelemetryClient": "telemetry.udp_client",
    "Vehicle": "vehicles.vehicle",
    "replay": "ride.replay",
}
__all__ = [
    "Controls", "Cueing", "FaultError", "InputError", "MemorySink", "Motion", "Pose", "Recording", "Ride",
    "RideOptions", "Rider", "RigError", "TelemetryClient", "Vehicle", "replay",
]  # fmt: skip


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'motorig' has no attribute '{name}'")
    return getattr(importlib.import_module(f"motorig.{_HOMES[name]}"), name)
