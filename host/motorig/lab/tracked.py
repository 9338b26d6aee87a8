"""The scenario of Jayakumar et al.: a robot follows a path round the side of a hill, and finds an obstacle on it."""

import math
from typing import Literal, Self, cast

from pydantic import Field, model_validator

from motorig.faults import Fault
from motorig.files.changes import with_changes
from motorig.files.settings import Settings
from motorig.lab.experiment import Outcome, Setup
from motorig.lab.vehicle_trials.hill_plots import beam_figure, drive_figure, path_figure
from motorig.lab.vehicle_trials.hill_run import Run, random_rocks, run_course
from motorig.lab.vehicle_trials.log import refuse_boards
from motorig.signals import Signals
from motorig.telemetry.stream import Json
from motorig.vehicles.loading import build_vehicle
from motorig.vehicles.skid.build import SkidSettings
from motorig.vehicles.skid_steer.robot import Robot
from motorig.vehicles.tracked.settings import TrackedSettings
from motorig.world.courses import HILL_HALF_WIDTH, HILL_ROCKS, hill
from motorig.world.world import World

VEHICLES, FRICTIONS = ("tracked", "skid"), ("high", "moderate")
START_ROOM = 1.5  # m round the start that no rock may reach


class Rock(Settings):
    distance: float = Field(ge=-50, le=200)  # m along the path
    offset: float = Field(0.0, ge=-20, le=20)  # m to its left
    radius: float = Field(gt=0, le=10)

    @model_validator(mode="after")
    def _leaves_the_start_free(self) -> Self:
        if math.hypot(self.distance, self.offset) < self.radius + START_ROOM:
            raise ValueError(f"a rock comes within {START_ROOM:g} m of the start. Raise its distance")
        return self


class Hill(Settings):
    """Ours: the paper gives no sizes."""

    slope_deg: float = Field(12.0, ge=0, le=35)
    radius: float = Field(30.0, ge=2 * HILL_HALF_WIDTH, le=1000)  # m, of the path
    length: float = Field(28.0, ge=5, le=80)
    rocks: tuple[Rock, ...] = tuple(Rock(distance=at, offset=left, radius=size) for at, left, size in HILL_ROCKS)
    layout: int | None = Field(None, ge=0)  # a seed, for random rocks instead


class ModerateFriction(Settings):
    """The high friction is each vehicle's own `friction.static`."""

    tracked: float = Field(0.7, gt=0, le=3)
    skid: float = Field(0.8, gt=0, le=3)


class Parameters(Settings):
    vehicle: Literal["tracked", "skid"] = "tracked"
    friction: Literal["high", "moderate"] = "high"
    stability: bool = True
    seconds: float = Field(90.0, ge=0.1, le=300)  # at most
    hill: Hill = Hill()
    moderate_friction: ModerateFriction = ModerateFriction()
    tracked: TrackedSettings = TrackedSettings()
    skid: SkidSettings = SkidSettings()


def hill_of(settings: Hill) -> World:
    rocks = [(rock.distance, rock.offset, rock.radius) for rock in settings.rocks]
    rocks = rocks if settings.layout is None else random_rocks(settings.layout)
    return hill(settings.slope_deg, settings.radius, settings.length, rocks)


def drive(parameters: Parameters, world: World, vehicle: str, friction: str) -> Run:
    changes: Json = {} if parameters.stability else {"stability.enabled": False}
    if friction == "moderate":
        changes["friction.static"] = getattr(parameters.moderate_friction, vehicle)
    settings = with_changes(getattr(parameters, vehicle), changes, vehicle)
    robot = cast(Robot, build_vehicle(settings, world, Signals()))
    return run_course(robot, parameters.hill.length, parameters.seconds)


def run(parameters: Parameters, setup: Setup) -> Outcome:
    refuse_boards(setup)
    world, vehicle, friction = hill_of(parameters.hill), parameters.vehicle, parameters.friction
    # figure 13 compares the frictions, and figure 14 the vehicles
    cases = {(vehicle, each) for each in FRICTIONS} | {(each, friction) for each in VEHICLES}
    runs = {case: drive(parameters, world, *case) for case in cases}
    chosen = runs[vehicle, friction]
    figures = [
        beam_figure(chosen),
        path_figure(world, {f"{each} friction": runs[vehicle, each] for each in FRICTIONS}),
        drive_figure(chosen, {each: runs[each, friction] for each in VEHICLES}),
    ]
    summary = chosen.summary()
    failed = bool(chosen.fault) or summary["touched"] or not summary["regained_path"]
    return Outcome(chosen.signals, chosen.units, summary, _describe(summary, chosen.fault), figures, failed)


def _describe(summary: Json, fault: Fault | None) -> str:
    passing = "touched an obstacle" if summary["touched"] else "kept {clearance_m:.2f} m clear of any obstacle"
    ending = "on its path" if summary["regained_path"] else "off its path"
    lines = [
        f"In {{seconds:.1f}} s the robot {passing}, and ended {ending}. It used {{energy_j:.0f}} J.".format(**summary),
        "It slid {side_slip_m:.2f} m sideways, at up to {peak_side_speed:.2f} m/s.".format(**summary),
    ]
    return "\n".join([*lines, str(fault)] if fault else lines)
