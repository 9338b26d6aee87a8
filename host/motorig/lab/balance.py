"""Aiple's self-balancing robot: it moves to a set-point, is pushed, follows a wave, and is switched off."""

import math

import numpy as np
from pydantic import Field

from motorig.euler import Model
from motorig.euler.robot import GIVES_UP_AT, PUSH_S, Demands, RobotSettings, add_robot, periodic_set_point
from motorig.lab.experiment import Outcome, Setup
from motorig.lab.small.running import outcome, run_model, stacked


class Parameters(RobotSettings):
    """Each `_at` is a time in s. One past the end never happens."""

    start_angle_deg: float = Field(1.0, ge=-80, le=80)
    set_point: float = Field(1.5, ge=-100, le=100)
    set_point_at: float = Field(1.0, ge=0)
    push_at: float = Field(6.0, ge=0)
    periodic_at: float = Field(10.0, ge=0)
    controller: bool = True
    controller_off_at: float = Field(1e6, ge=0)
    seconds: float = Field(20.0, gt=0, le=3600)


def build(p: Parameters) -> Model:
    model = Model()
    waving = model.after(p.periodic_at)
    fixed = p.set_point * model.after(p.set_point_at) * (1 - waving)
    set_point = model.output("robot/set_point", "m", fixed + periodic_set_point(model, p, p.seconds) * waving)
    push_s = max(round(PUSH_S / p.step_s), 1) * p.step_s
    push = (model.after(p.push_at) - model.after(p.push_at + push_s)) * (p.push_impulse / push_s)
    controller = 1 - model.after(p.controller_off_at if p.controller else 0)
    add_robot(model, p, Demands(set_point, push, controller), math.radians(p.start_angle_deg))
    return model


def run(parameters: Parameters, setup: Setup) -> Outcome:
    result = run_model(build(parameters), parameters.step_s, parameters.seconds, setup)
    lean = float(np.abs(result.signals["robot/angle"]).max())
    force = float(np.abs(result.signals["robot/force"]).max())
    summary = {"fell": lean > GIVES_UP_AT, "max_angle_deg": math.degrees(lean), "max_force": force}
    text = "The robot fell." if summary["fell"] else f"The robot stayed up, leaning at most {math.degrees(lean):.1f}°."
    rows = [["robot/set_point", "robot/eased_set_point", "robot/position"], ["robot/angle"], ["robot/force"]]
    return outcome(result, summary, text, stacked(result, "Self-balancing robot", rows, {}))
