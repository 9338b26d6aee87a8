"""The [platform] table of a bench file. The defaults are the limits of the KTH rig, a Bosch MicroMotion 600."""

import math
from typing import Literal, NamedTuple, Self

from pydantic import Field, model_validator

from motorig.files.settings import Settings


class AxisLimits(NamedTuple):
    low: float
    high: float
    speed: float
    acceleration: float


def _check_travel(travel: tuple[float, float], most: float, unit: str) -> None:
    if not -most <= travel[0] <= 0 <= travel[1] <= most:
        raise ValueError(f"travel is [lowest, highest] from neutral, in {unit}, and at most {most:g} each way")


class LinearAxis(Settings):
    travel: tuple[float, float]  # m
    speed: float = Field(gt=0, le=5)
    acceleration: float = Field(gt=0, le=50)

    @model_validator(mode="after")
    def _is_in_metres(self) -> Self:
        _check_travel(self.travel, 5, "metres")
        return self

    def limits(self) -> AxisLimits:
        return AxisLimits(*self.travel, self.speed, self.acceleration)


class AngularAxis(Settings):
    travel_deg: tuple[float, float]
    speed_deg: float = Field(30.0, gt=0, le=360)
    acceleration_deg: float = Field(200.0, gt=0, le=5000)

    @model_validator(mode="after")
    def _is_in_degrees(self) -> Self:
        _check_travel(self.travel_deg, 90, "degrees")
        return self

    def limits(self) -> AxisLimits:
        return AxisLimits(*map(math.radians, (*self.travel_deg, self.speed_deg, self.acceleration_deg)))


class PlatformSettings(Settings):
    kind: Literal["emulated", "real", "absent"] = "emulated"
    head_position: tuple[float, float, float] = (0.0, 0.0, 1.2)  # m from the centre of rotation
    surge: LinearAxis = LinearAxis(travel=(-0.142, 0.181), speed=0.25, acceleration=6.0)
    sway: LinearAxis = LinearAxis(travel=(-0.146, 0.146), speed=0.25, acceleration=6.0)
    heave: LinearAxis = LinearAxis(travel=(-0.090, 0.094), speed=0.20, acceleration=8.0)
    roll: AngularAxis = AngularAxis(travel_deg=(-17.3, 17.3))
    pitch: AngularAxis = AngularAxis(travel_deg=(-16.7, 16.9))
    yaw: AngularAxis = AngularAxis(travel_deg=(-27.1, 27.1))

    def limits(self) -> list[AxisLimits]:
        return [axis.limits() for axis in (self.surge, self.sway, self.heave, self.roll, self.pitch, self.yaw)]
