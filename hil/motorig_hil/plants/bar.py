"""The handlebar's plant, built to the bench file's description."""

import math
from typing import Any

from motorig.boards.settings import HandlebarSettings
from motorig.controls import Controls
from motorig.signals import Signals
from motorig_hil._plants import ffi, lib

ENABLE_PIN = 4
MOTOR_FRICTION = 0.02  # N m at the shaft of a GR63x55, from its data sheet
LOCK = math.radians(35)


class BarPlant:
    def __init__(self, settings: HandlebarSettings, signals: Signals) -> None:
        motor = settings.motor
        self.bar = ffi.new(
            "hil_bar *",
            {
                "supply": settings.supply,
                "resistance": motor.resistance,
                "inductance": motor.inductance,
                "torque_per_amp": motor.torque_constant * motor.gear_ratio,
                "inertia": settings.bar_inertia,
                "friction": MOTOR_FRICTION * motor.gear_ratio,
                "lock": LOCK,
                "counts_per_rad": settings.encoder_counts * motor.gear_ratio / math.tau,
                "pot_per_rad": 4096 / math.radians(settings.pot_range_deg),
                "pot_centre": settings.pot_centre,
                "enable_pin": ENABLE_PIN,
            },
        )
        units = {"torque": "N m", "angle": "rad", "rider_torque": "N m"}
        self._values = signals.declare("plant/handlebar", units)

    def touch(self, controls: Controls) -> None:
        self.bar.muscle_torque = controls.steer_torque

    def step(self, wires: Any) -> None:
        bar, values = self.bar, self._values
        lib.hil_bar_step(bar, wires)
        values[0], values[1], values[2] = bar.torque, bar.angle, bar.muscle_torque
