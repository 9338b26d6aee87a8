"""The four-wheeled robot."""

from pydantic import Field

from motorig.files.settings import Settings
from motorig.signals import Signals
from motorig.vehicles.skid_steer import settings as common
from motorig.vehicles.skid_steer.gear import SIDES, Gear, Wheel
from motorig.vehicles.skid_steer.robot import Robot
from motorig.vehicles.skid_steer.tree import RUBBER, Layout, wheel_part
from motorig.world.shapes import Outline
from motorig.world.world import World


class Wheels(Settings):
    wheelbase: float = Field(0.5, ge=0.1, le=4)  # m
    gauge: float = Field(0.5, ge=0.1, le=3)  # between the two sides' middles
    radius: float = Field(0.14, ge=0.02, le=1)
    width: float = Field(0.08, ge=0.01, le=1)
    stiffness: float = Field(30_000.0, ge=1000, le=1e7)  # N/m, of each tyre
    damping: float = Field(600.0, ge=0, le=1e5)  # N s/m


class Friction(common.Friction):
    static: float = Field(1.5, gt=0, le=3)  # paper


class SkidSettings(common.RobotSettings):
    wheels: Wheels = Wheels()
    friction: Friction = Friction()


SETTINGS = SkidSettings


def build(settings: SkidSettings, world: World, signals: Signals) -> Robot:
    wheels, radius, half = settings.wheels, settings.wheels.radius, settings.wheels.wheelbase / 2
    ends = [Wheel("rear", -half, radius, radius), Wheel("front", half, radius, radius)]
    gear = Gear("", "hull", wheels.gauge / 2, wheels.width, ends)
    reach = max(half + radius, settings.hull.length / 2)
    outline = Outline(-reach, reach, max(wheels.gauge + wheels.width, settings.hull.width) / 2)
    parts = tuple(wheel_part(wheel, gear, side, radius, RUBBER, wheels.width) for wheel in ends for side in SIDES)
    layout = Layout("skid", [gear], wheels.stiffness, wheels.damping, settings.friction, outline, parts)
    return Robot(settings, layout, world, signals)
