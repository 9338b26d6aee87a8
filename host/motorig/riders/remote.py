"""A rider in another program, whose controls come through a bridge."""

import math

from motorig.controls import LEVERS, Controls
from motorig.riders.rider import Rider
from motorig.telemetry.commands import REMOTE_CONTROLS, Commands
from motorig.telemetry.stream import Json

STALE_S = 0.25
RANGES = {**dict.fromkeys(LEVERS, (0.0, 1.0)), "steer_torque": (-100.0, 100.0), "lean": (-0.5, 0.5), "shift": (-1, 1)}


class RemoteRider(Rider):
    """A control that is not renewed goes back to rest, each on its own, since several programs may share them."""

    endless = True

    def __init__(self, commands: Commands) -> None:
        self._controls, self._rest = Controls(), Controls()
        self._expiry: dict[str, float] = {}
        self._time = 0.0
        commands.on("remote", self._take)

    def _take(self, command: Json) -> None:
        values = {name: float(value) for name, value in dict(command["controls"]).items()}
        if not all(name in REMOTE_CONTROLS and math.isfinite(value) for name, value in values.items()):
            raise ValueError("no such control, or not a number")
        for name, value in values.items():
            low, high = RANGES.get(name, (0, 1))
            setattr(self._controls, name, type(getattr(self._rest, name))(min(max(value, low), high)))
            self._expiry[name] = self._time + STALE_S

    def step(self, time: float) -> Controls:
        self._time = time
        for name in [name for name, expiry in self._expiry.items() if expiry < time]:
            setattr(self._controls, name, getattr(self._rest, name))
            del self._expiry[name]
        return self._controls
