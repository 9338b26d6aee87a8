"""Flat-out runs in a straight line. The assist is on, so the bike neither spins, locks, loops nor falls."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from motorig.controls import Controls
from motorig.signals import Floats, Signals
from motorig.units import TICK_HZ
from motorig.vehicles.motorcycle.build import Motorcycle
from motorig.vehicles.motorcycle.settings import MotorcycleSettings
from motorig.world.world import plane_world

TICKS_PER_SAMPLE = 10
LONGEST_S = 60
AT_TOP_SPEED = 0.1  # m/s gained in the last two seconds
STOPPED = 0.02  # m/s


@dataclass(frozen=True)
class Run:
    time: Floats
    signals: dict[str, Floats]

    @property
    def speed(self) -> Floats:
        return self.signals["vehicle/speed"]

    @property
    def distance(self) -> Floats:
        return self.signals["vehicle/position/x"]

    def time_to(self, speed: float) -> float | None:
        reached = np.flatnonzero(self.speed >= speed)
        return float(self.time[reached[0]]) if len(reached) else None


def _run(settings: MotorcycleSettings, speed: float, controls: Controls, done: Callable[[list[float]], bool]) -> Run:
    signals = Signals()
    bike = Motorcycle(settings, plane_world(), signals)
    bike.place(0.0, speed)
    rows, speeds = [signals.row.copy()], [speed]
    while not done(speeds) and len(rows) * TICKS_PER_SAMPLE < LONGEST_S * TICK_HZ:
        for _ in range(TICKS_PER_SAMPLE):
            bike.step(controls)
        rows.append(signals.row.copy())
        speeds.append(signals["vehicle/speed"])
    time = np.arange(len(rows)) * TICKS_PER_SAMPLE / TICK_HZ
    return Run(time, dict(zip(signals.units, np.transpose(rows), strict=True)))


def accelerate(settings: MotorcycleSettings) -> Run:
    """From rest to the top speed."""
    back = 2 * TICK_HZ // TICKS_PER_SAMPLE

    def done(speeds: list[float]) -> bool:
        return len(speeds) > back and speeds[-1] - speeds[-back] < AT_TOP_SPEED

    return _run(settings, 0.0, Controls(throttle=1, assist=1), done)


def brake(settings: MotorcycleSettings, speed: float) -> Run:
    controls = Controls(front_brake=1, rear_brake=1, clutch=1, assist=1)
    return _run(settings, speed, controls, lambda speeds: speeds[-1] < STOPPED)
