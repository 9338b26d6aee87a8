"""Aiple's falling apple at three levels of detail: a steady speed, gravity, and gravity with drag."""

import math

import numpy as np
from pydantic import Field

from motorig.euler import Inertia, Model, drag, weight
from motorig.files.settings import Settings
from motorig.lab.experiment import Outcome, Setup
from motorig.lab.small.running import outcome, run_model, stacked
from motorig.units import GRAVITY

LEVELS = ("steady", "gravity", "drag")


class Parameters(Settings):
    """The paper gives no numbers. These are estimates for an apple, with a sphere's drag coefficient."""

    mass: float = Field(0.15, ge=1e-6, le=1e4)
    diameter: float = Field(0.07, ge=1e-4, le=100)
    drag_coefficient: float = Field(0.47, gt=0, le=10)
    air_density: float = Field(1.225, gt=0, le=2000)
    steady_speed: float = Field(20.0, ge=0, le=1000)  # of the simplest level
    height: float = Field(3000.0, ge=0, le=1e5)  # there is no ground
    max_speed: float = Field(1000.0, ge=1e-3, le=1e5)  # the ranges of the fixed-point numbers
    max_height: float = Field(32_768.0, ge=1e-3, le=1e7)
    step_s: float = Field(1e-3, ge=1e-9, le=100)
    seconds: float = Field(20.0, gt=0, le=3600)

    @property
    def drag_factor(self) -> float:
        return self.air_density * self.drag_coefficient * math.pi * self.diameter**2 / 8


def build(p: Parameters) -> Model:
    model = Model()

    def apple(level: str, speed: float = 0.0) -> Inertia:
        limits = {"speed_limit": p.max_speed, "position_limit": p.max_height}
        return Inertia(model, f"apple/{level}", p.mass, unit="m", position=p.height, speed=speed, **limits)

    apple("steady", -p.steady_speed)
    apple("gravity").apply(weight(p.mass))
    in_air = apple("drag")
    in_air.apply(weight(p.mass) + drag(p.drag_factor, in_air.speed))
    return model


def run(parameters: Parameters, setup: Setup) -> Outcome:
    result = run_model(build(parameters), parameters.step_s, parameters.seconds, setup)
    terminal = math.sqrt(parameters.mass * GRAVITY / parameters.drag_factor)
    exact = {"apple/drag/speed": -terminal * np.tanh(GRAVITY * result.signals["time"] / terminal)}
    summary = {"final_speed": -float(result.signals["apple/drag/speed"][-1]), "terminal_speed": terminal}
    text = "In air the apple ends at {final_speed:.2f} m/s; its terminal speed is {terminal_speed:.2f} m/s."
    rows = [[f"apple/{level}/{quantity}" for level in LEVELS] for quantity in ("position", "speed")]
    return outcome(result, summary, text.format(**summary), stacked(result, "A falling apple", rows, exact))
