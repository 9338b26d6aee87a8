"""The four levers' potentiometers."""

from typing import Any

from motorig.boards.settings import SensorsSettings
from motorig.controls import LEVERS, Controls


class LeverPlant:
    def __init__(self, settings: SensorsSettings) -> None:
        self._ends = [(getattr(settings, lever).rest, getattr(settings, lever).full) for lever in LEVERS]
        self._slack = settings.dead_zone
        self._wanted: tuple[float, ...] = ()
        self.readings: list[int] = []
        self.touch(Controls())

    def touch(self, controls: Controls) -> None:
        wanted = (controls.throttle, controls.clutch, controls.front_brake, controls.rear_brake)
        if wanted != self._wanted:
            self._wanted = wanted
            self.readings = [
                round(rest + (full - rest) * self._travel(share))
                for share, (rest, full) in zip(wanted, self._ends, strict=True)
            ]

    def _travel(self, share: float) -> float:
        """A hand takes up the lever's slack without thinking."""
        return self._slack + share * (1 - 2 * self._slack) if 0 < share < 1 else share

    def step(self, wires: Any) -> None:
        wires.converter = self.readings
