"""A chassis file. The defaults are those of Chekin and Kukovinets, section 5, except where a comment says "ours"."""

from typing import Literal, Self

from pydantic import Field, model_validator

from motorig.files.settings import Settings
from motorig.units import GRAVITY

TRAVEL_SHARE = 0.9  # of a strut's length, after which it meets its stop


class Body(Settings):
    mass: float = Field(279.0, ge=1, le=50_000)  # kg; our split of the paper's 339
    length: float = Field(5.0, ge=0.3, le=20)  # m; the struts stand at the corners
    width: float = Field(2.0, ge=0.2, le=5)
    height: float = Field(0.2, ge=0.01, le=3)


class Struts(Settings):
    mass: float = Field(5.0, ge=0.05, le=1000)  # kg each, moving with the wheel; ours
    length: float = Field(1.0, ge=0.05, le=3)  # m from the body's underside to the axle, unloaded
    radius: float = Field(0.05, ge=0.005, le=0.5)
    front_stiffness: float = Field(10_000.0, ge=10, le=1e7)  # N/m
    front_damping: float = Field(1000.0, ge=0, le=1e6)  # N s/m
    rear_stiffness: float = Field(5000.0, ge=10, le=1e7)
    rear_damping: float = Field(500.0, ge=0, le=1e6)
    stop_stiffness: float = Field(1e6, ge=1e3, le=1e8)  # ours


class Wheels(Settings):
    mass: float = Field(10.0, ge=0.05, le=1000)  # kg each; ours
    radius: float = Field(0.2, ge=0.02, le=2)


class Contact(Settings):
    law: Literal["linear", "nonlinear"] = "nonlinear"
    stiffness: float = Field(1e5, ge=100, le=1e10)  # N/m, or N/m^exponent
    damping: float = Field(1e4, ge=0, le=1e7)  # N s/m
    exponent: float = Field(1.0, ge=1, le=3)  # of the nonlinear law, as is the next
    full_damping_depth: float = Field(1e-4, gt=0, le=0.1)  # m


class Friction(Settings):
    static: float = Field(0.8, gt=0, le=3)
    kinetic: float = Field(0.5, gt=0, le=3)
    threshold_speed: float = Field(1e-3, ge=1e-4, le=1)  # m/s

    @model_validator(mode="after")
    def _sliding_grips_no_better(self) -> Self:
        if self.kinetic > self.static:
            raise ValueError(f"kinetic = {self.kinetic:g} is above static = {self.static:g}. Lower it, or swap them")
        return self


class Motors(Settings):
    """Ours. Torques are each wheel's or each strut's."""

    wheel_torque: float = Field(60.0, ge=0, le=1e5)  # N m at rest
    top_speed: float = Field(20.0, ge=0.5, le=60)  # m/s, at which the torque has fallen to nothing
    brake_torque: float = Field(400.0, ge=0, le=1e6)
    steer_torque: float = Field(300.0, gt=0, le=1e6)
    steer_lock_deg: float = Field(45.0, gt=0, le=80)
    cornering: float = Field(4.0, gt=0, le=30)  # m/s²; the lock narrows with speed, so as to ask for no more


class ChassisSettings(Settings):
    body: Body = Body()
    struts: Struts = Struts()
    wheels: Wheels = Wheels()
    contact: Contact = Contact()
    friction: Friction = Friction()
    motors: Motors = Motors()
    substeps: int = Field(8, ge=1, le=100)  # in each tick of 1 ms

    @property
    def sag(self) -> tuple[float, float]:
        """Of the front and rear struts, at rest on the level."""
        load = GRAVITY * self.body.mass / 4
        return load / self.struts.front_stiffness, load / self.struts.rear_stiffness

    @property
    def deck_height(self) -> float:
        """Of the body's centre above the vehicle's origin, which at rest is on the ground."""
        return self.wheels.radius + self.struts.length + self.body.height / 2 - sum(self.sag) / 2

    @model_validator(mode="after")
    def _springs_carry_the_body(self) -> Self:
        for end, sag in zip(("front", "rear"), self.sag, strict=True):
            if sag > TRAVEL_SHARE * self.struts.length:
                raise ValueError(
                    f"the body's weight would shorten the {self.struts.length:g} m struts by {sag:.3g} m. "
                    f"Raise struts.{end}_stiffness or lower body.mass"
                )
        return self
