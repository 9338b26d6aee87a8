"""Aiple's DC motor, switched on from rest."""

import numpy as np
from pydantic import Field
from scipy.linalg import expm

from motorig.euler import Inductor, Inertia, Model, damper, generator, motor, resistor
from motorig.files.settings import Settings
from motorig.lab.experiment import Outcome, Setup
from motorig.lab.small.running import outcome, run_model, stacked
from motorig.signals import Floats


class Parameters(Settings):
    voltage: float = Field(24.0, ge=-1e4, le=1e4)
    resistance: float = Field(0.2, gt=0, le=1e4)
    inductance: float = Field(8.4e-5, ge=1e-9, le=100)
    torque_constant: float = Field(0.023, gt=0, le=100)
    voltage_constant: float = Field(0.023, ge=0, le=100)
    inertia: float = Field(5.3e-6, ge=1e-12, le=1e4)
    damping: float = Field(1e-6, ge=0, le=1e4)
    max_speed: float = Field(32_768.0, ge=1e-3, le=1e6)  # the ranges of the fixed-point numbers, in rad/s and A
    max_current: float = Field(32_768.0, ge=1e-6, le=1e6)
    step_s: float = Field(1e-5, ge=1e-9, le=1)
    seconds: float = Field(0.01, gt=0, le=3600)


def build(p: Parameters) -> Model:
    model = Model()
    rotor = Inertia(model, "motor", p.inertia, speed_limit=p.max_speed, unit="rad")
    winding = Inductor(model, "motor", p.inductance, limit=p.max_current)
    winding.apply(p.voltage - resistor(p.resistance, winding.current) - generator(p.voltage_constant, rotor.speed))
    rotor.apply(motor(p.torque_constant, winding.current) + damper(p.damping, rotor.speed))
    return model


def exact(p: Parameters, times: Floats) -> dict[str, Floats]:
    mechanical = np.array([-p.damping, p.torque_constant, 0]) / p.inertia
    electrical = np.array([-p.voltage_constant, -p.resistance, p.voltage]) / p.inductance
    states = expm(np.multiply.outer(times, [mechanical, electrical, np.zeros(3)]))[:, :2, 2]
    return {"motor/speed": states[:, 0], "motor/current": states[:, 1]}


def run(parameters: Parameters, setup: Setup) -> Outcome:
    result = run_model(build(parameters), parameters.step_s, parameters.seconds, setup)
    signals, solution = result.signals, exact(parameters, result.signals["time"])
    summary = {
        "final_speed": float(signals["motor/speed"][-1]),
        "peak_current": float(np.abs(signals["motor/current"]).max()),
        "error": max(float(np.abs(signals[n] - v).max() / (np.abs(v).max() or 1)) for n, v in solution.items()),
    }
    text = (
        "The motor reaches {final_speed:.0f} rad/s, and draws up to {peak_current:.1f} A. "
        "It is within {error:.2%} of the exact solution's peak.".format(**summary)
    )
    return outcome(result, summary, text, stacked(result, "DC motor", [[name] for name in solution], solution))
