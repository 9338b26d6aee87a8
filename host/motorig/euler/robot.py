"""Aiple's self-balancing robot: a base on wheels, a rod with a mass at its tip, and two PID loops."""

import math
from dataclasses import dataclass

from pydantic import Field

from motorig.euler.blocks import contact, damper, weight
from motorig.euler.model import Expression, Model, Value
from motorig.files.settings import Settings

POSITION_LIMIT = 200.0  # m
GIVES_UP_AT = math.radians(80)  # or the motor would drag a fallen robot along the floor
PUSH_S = 0.01


class Gains(Settings):
    p: float = Field(ge=0, le=1e6)
    i: float = Field(0.0, ge=0, le=1e6)
    d: float = Field(ge=0, le=1e6)


class RobotSettings(Settings):
    """The paper's values. Its controller divides by its step, so these gains are 10,000 times the printed ones."""

    base_mass: float = Field(2.0, ge=0.01, le=1000)  # kg
    tip_mass: float = Field(0.5, ge=0.01, le=1000)
    rod_length: float = Field(1.0, ge=0.05, le=10)  # m
    wheel_radius: float = Field(0.3, ge=0.05, le=2)
    tip_radius: float = Field(0.04, ge=0, le=0.05)
    floor_stiffness: float = Field(10_000.0, gt=0, le=1e7)  # N/m
    floor_damping: float = Field(100.0, ge=0, le=1e5)  # N s/m, also against sliding
    position: Gains = Gains(p=7000, d=9000)  # N per m
    angle: Gains = Gains(p=30_000, d=12_000)  # N per rad
    max_force: float = Field(300.0, gt=0, le=1e6)  # N; ours: the paper has no limit, and 100 N cannot catch its push
    set_point_rate: float = Field(5.0, gt=0, le=100)  # 1/s
    set_point_speed: float = Field(2.0, gt=0, le=10)  # m/s
    periodic_amplitude: float = Field(1.3, ge=0, le=20)  # m
    periodic_hz: float = Field(0.1, gt=0, le=2)
    push_impulse: float = Field(1.5, ge=-100, le=100)  # N s on the tip, which gives it the paper's 3 rad/s
    step_s: float = Field(1e-4, ge=1e-6, le=1)


@dataclass(frozen=True)
class Demands:
    set_point: Value  # m
    push: Value  # N on the tip, forwards
    controller: Value  # 1 or 0


def periodic_set_point(model: Model, robot: RobotSettings, seconds: float) -> Expression:
    phase = model.state("robot/phase", "rad", math.tau * (robot.periodic_hz * seconds + 1))
    model.drive(phase, math.tau * robot.periodic_hz)
    return robot.periodic_amplitude * phase.sin()


def _pid(model: Model, name: str, gains: Gains, error: Expression, rate: Expression, running: Expression) -> Expression:
    force = gains.p * error + gains.d * rate
    if gains.i:
        integral = model.state(f"robot/{name}_integral", "", 1000)
        model.drive(integral, error.where(running))
        force += gains.i * integral
    return force


def add_robot(model: Model, robot: RobotSettings, demands: Demands, start_angle: float = 0.0) -> None:
    """The angle is from upright, towards positive positions."""
    position, speed = model.state("robot/position", "m", POSITION_LIMIT), model.state("robot/speed", "m/s", 100)
    angle, rate = model.state("robot/angle", "rad", 20, start_angle), model.state("robot/angle_rate", "rad/s", 100)
    eased = model.state("robot/eased_set_point", "m", POSITION_LIMIT)
    easing = (robot.set_point_rate * (demands.set_point - eased)).within(robot.set_point_speed)

    sin, cos, length, tip = angle.sin(), angle.cos(), robot.rod_length, robot.tip_mass

    # to move forwards it must first lean forwards, so the position loop pushes away from its set-point
    running = (cos - math.cos(GIVES_UP_AT)).at_most(model.lift(demands.controller) - 0.5)
    wanted = _pid(model, "position", robot.position, position - eased, speed - easing, running)
    wanted += _pid(model, "angle", robot.angle, angle, rate, running)
    force = model.output("robot/force", "N", wanted.within(robot.max_force).where(running))

    gap = robot.wheel_radius - robot.tip_radius + length * cos
    floor = contact(robot.floor_stiffness, robot.floor_damping, gap, -length * sin * rate)
    model.output("robot/floor_force", "N", floor)
    along = model.lift(demands.push) + damper(robot.floor_damping, speed + length * cos * rate).where(floor)

    # Lagrange's two equations, solved for the accelerations
    across_rod = along * cos - (weight(tip) + floor) * sin
    on_base = force + along + tip * length * rate * rate * sin - across_rod * cos
    acceleration = model.output("robot/acceleration", "m/s²", on_base / (robot.base_mass + tip * (sin * sin)))
    turning = model.output("robot/angle_acceleration", "rad/s²", (across_rod / tip - acceleration * cos) / length)
    for state, change in ((position, speed), (speed, acceleration), (angle, rate), (rate, turning), (eased, easing)):
        model.drive(state, change)
