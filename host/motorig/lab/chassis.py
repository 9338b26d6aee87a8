"""The drop of Chekin and Kukovinets: the chassis falls onto a slope, and rolls away with its front wheels turned."""

import math
from typing import Self

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray
from pydantic import Field, model_validator

from motorig.files.settings import Settings
from motorig.lab.experiment import Outcome, Setup
from motorig.lab.vehicle_trials.log import Log, refuse_boards
from motorig.plots import new_figure
from motorig.signals import Floats, Signals
from motorig.telemetry.stream import Json
from motorig.units import GRAVITY
from motorig.vehicles.chassis.build import Chassis
from motorig.vehicles.chassis.settings import ChassisSettings
from motorig.vehicles.chassis.tree import CORNERS
from motorig.world.world import plane_world

SETTLED_S = 0.5  # the normal forces are averaged over this much of the end


class Parameters(Settings):
    height: float = Field(2.4, ge=0, le=20)  # m from the wheels' lowest points to the slope, under the body's centre
    slope_deg: float = Field(15.0, ge=-60, le=60)  # downhill ahead
    steer_deg: float = Field(45.0, ge=-80, le=80)
    wheel_torque: float = Field(0.0, ge=-1e5, le=1e5)  # N m on each
    locked: bool = False  # the brakes are on
    seconds: float = Field(3.0, ge=0.01, le=120)
    chassis: ChassisSettings = ChassisSettings()

    @model_validator(mode="after")
    def _starts_above_the_slope(self) -> Self:
        rise = self.chassis.body.length / 2 * math.tan(math.radians(abs(self.slope_deg)))
        least = rise + self.chassis.wheels.radius * (1 / math.cos(math.radians(self.slope_deg)) - 1)
        if self.height < least:
            raise ValueError(f"height = {self.height:g} buries the uphill wheels. Give at least {least + 0.005:.2f} m")
        return self


def run(parameters: Parameters, setup: Setup) -> Outcome:
    refuse_boards(setup)
    slope, steer = math.radians(parameters.slope_deg), math.radians(parameters.steer_deg)
    chassis = Chassis(parameters.chassis, plane_world("slope", slope_x=-math.tan(slope)), Signals())
    chassis.hold_above((0.0, 0.0, parameters.height), steer)
    log = Log(chassis.signals)
    while log.time < parameters.seconds and not chassis.fallen:
        chassis.actuate(steer, parameters.wheel_torque, parameters.locked * parameters.chassis.motors.brake_torque)
        log.tick()

    signals = log.columns()
    time, support = signals["time"], np.sum([signals[f"chassis/normal_force/{corner}"] for corner in CORNERS], axis=0)
    weight = chassis.mass * GRAVITY * math.cos(slope)
    summary = {
        "seconds": log.time,
        "landed_s": _first(time, support > 0),
        "normal_force_n": float(np.mean(support[time >= log.time - SETTLED_S])),
        "weight_on_slope_n": weight,
        "peak_normal_force_n": float(np.max(support)),
        "max_compression_m": max(float(signals[f"chassis/compression/{corner}"].max()) for corner in CORNERS),
        "overturned": chassis.fallen,
    }
    return Outcome(signals, log.units, summary, _describe(summary), _figures(signals), failed=chassis.fallen)


def _first(time: Floats, happened: NDArray[np.bool_]) -> float | None:
    return float(time[happened][0]) if happened.any() else None


def _describe(summary: Json) -> str:
    if summary["landed_s"] is None:
        return "The chassis was still falling at the end. Raise `seconds`."
    landing = "It landed after {landed_s:.2f} s, and the struts shortened by up to {max_compression_m:.2f} m.\n"
    if summary["overturned"]:
        return (landing + "It overturned after {seconds:.2f} s.").format(**summary)
    ending = "At the end the normal forces sum to {normal_force_n:.0f} N; m g cos β is {weight_on_slope_n:.0f} N."
    return (landing + ending).format(**summary)


def _leave_out_the_impact(axes: Axes) -> None:
    """It lasts a few milliseconds, and would flatten all the rest."""
    forces = np.concatenate([line.get_ydata() for line in axes.lines])
    low, high = np.percentile(forces, [0.5, 99.5])
    margin = 0.15 * (high - low) + 1
    axes.set_ylim(low - margin, high + margin)
    axes.set_title(f"peak {np.abs(forces).max():.0f} N", loc="right")


def _figures(signals: dict[str, Floats]) -> list[Figure]:
    time = signals["time"]
    wheel, (depths, friction, normal) = new_figure(3, title="The rear right wheel", share_x=True)
    depths.plot(time, signals["chassis/compression/rr"], label="damper")
    depths.plot(time, signals["chassis/penetration/rr"], label="tyre")
    depths.set(title="Penetration (figure 11)", ylabel="m")
    friction.plot(time, signals["chassis/friction_x/rr"], label="x, along the wheel")
    friction.plot(time, signals["chassis/friction_y/rr"], label="y, across it")
    friction.set(title="Friction (figure 12)", ylabel="N")
    normal.plot(time, signals["chassis/normal_force/rr"])
    normal.set(title="Normal force (figure 13)", ylabel="N", xlabel="s")
    for axes in (friction, normal):
        _leave_out_the_impact(axes)
    depths.legend()
    friction.legend()

    track, (above, side) = new_figure(1, 2, title="Track of the centre of mass (figure 14)")
    track.set_figheight(5)
    x, y, z = (signals[f"chassis/centre_of_mass/{axis}"] for axis in "xyz")
    for axes, upward, view, name in ((above, y, "From above", "y"), (side, z, "From the side", "z")):
        axes.plot(x, upward, marker="o", markevery=[0])
        axes.set(title=view, xlabel="x, downhill (m)", ylabel=f"{name} (m)")
        axes.set_aspect("equal", "datalim")
    return [wheel, track]
