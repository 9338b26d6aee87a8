"""A motorcycle's file. Points are [x, z] from the rear contact, z up, with the bike at rest and its rider on."""

from typing import Annotated

from pydantic import Field

from motorig.files.settings import Settings

Point = tuple[float, float]
Positive = Annotated[float, Field(gt=0)]
NotNegative = Annotated[float, Field(ge=0)]


class Body(Settings):
    """Inertias are about the mass centre. Ixz is the tensor's element."""

    mass: Positive
    centre: Point
    Ixx: NotNegative = 0.0
    Iyy: NotNegative = 0.0
    Izz: NotNegative = 0.0
    Ixz: float = 0.0


class Joint(Settings):
    at: Point
    stiffness: NotNegative
    damping: NotNegative


class Steering(Settings):
    through: Point
    rake_deg: float = Field(ge=0, le=60)
    damping: NotNegative
    lock_deg: float = Field(gt=5, le=90)
    lock_coefficient: Positive


class Fork(Settings):
    stiffness: Positive
    damping: NotNegative
    extension: Positive
    compression: Positive
    stop_coefficient: Positive


class Shock(Settings):
    """A rocker on the frame, pulled by a rod from the swing arm, compresses the unit."""

    swing_arm_pivot: Point
    frame_mount: Point
    rocker_pivot: Point
    rocker_mount: Point
    rod_on_rocker: Point
    rod_on_swing_arm: Point
    stiffness: Positive
    damping: NotNegative
    free_length: Positive
    min_length: Positive
    max_length: Positive
    bump_coefficient: Positive
    rebound_coefficient: Positive


class Aero(Settings):
    at: Point
    area: NotNegative
    drag: NotNegative
    lift: float
    pitch: float
    air_density: Positive = 1.225


class Wheel(Settings):
    crown_radius: Positive
    radial_stiffness: Positive
    brake_torque: NotNegative
    relaxation: tuple[float, float, float]
    magic_formula: dict[str, float]


class Drive(Settings):
    max_wheel_torque: Positive
    max_power: Positive


class Bodies(Settings):
    frame: Body  # with the rider's lower body
    rider: Body
    steered: Body  # its inertias are in the steering's axes
    lower_fork: Body
    swing_arm: Body
    front_wheel: Body
    rear_wheel: Body


class MotorcycleSettings(Settings):
    name: str
    head: Point
    bodies: Bodies
    steering: Steering
    frame_twist: Joint
    rider_lean: Joint
    fork: Fork
    shock: Shock
    aero: Aero
    front: Wheel
    rear: Wheel
    drive: Drive
