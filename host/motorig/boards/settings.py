"""The [handlebar] and [sensors] tables of a bench file. The defaults describe the reference hardware."""

from typing import Self

from pydantic import Field, model_validator

from motorig._core import lib
from motorig.files.settings import Settings
from motorig.units import TICK_S

ESTIMATOR_STEP_S: float = TICK_S / lib.MR_MOTOR_STEPS_PER_TICK


class MotorSettings(Settings):
    """A Dunkermotoren GR63x55 at 24 V, through a capstan and a gearbox."""

    resistance: float = Field(0.6, ge=0.02, le=50)  # ohm
    inductance: float = Field(1.5e-3, gt=0, le=0.1)  # H
    torque_constant: float = Field(0.064, ge=0.002, le=5)  # N m/A at the motor's shaft
    gear_ratio: float = Field(31.98, ge=1, le=500)

    @property
    def torque_per_amp(self) -> float:
        """At the bar. Also the back-EMF in V per rad/s of the bar."""
        return self.torque_constant * self.gear_ratio

    @model_validator(mode="after")
    def _euler_step_is_stable(self) -> Self:
        time_constant = self.inductance / self.resistance
        if time_constant < ESTIMATOR_STEP_S:
            raise ValueError(
                f"inductance / resistance is {time_constant * 1e3:.3g} ms, shorter than the estimator's "
                f"{ESTIMATOR_STEP_S * 1e3:g} ms step, which would ring or diverge. Check that they are in H and ohm"
            )
        return self


class HandlebarSettings(Settings):
    motor: MotorSettings = MotorSettings()
    supply: float = Field(24.0, ge=6, le=33.6)  # V; the range is the Sabertooth's
    encoder_counts: int = Field(2000, ge=4, le=100_000)  # per turn of the motor
    pot_centre: int = Field(2048, ge=0, le=4095)
    pot_range_deg: float = Field(270.0, ge=30, le=3600)  # of the bar, over the converter's whole range
    bar_inertia: float = Field(0.17, gt=0, le=1)  # kg m², with the motor's rotor
    max_torque_nm: float = Field(20.0, gt=0, le=30)
    timeout_ms: float = Field(30.0, ge=2, le=30)
    fade_in_s: float = Field(2.0, ge=0.5, le=10)
    bandwidth_hz: float = Field(150.0, ge=5, le=300)
    back_emf_share: float = Field(0.8, ge=0, le=0.8)  # all of it would run away on a high supply
    stiffness: float = Field(800.0, ge=0, le=2000)  # N m/rad, between the bar and the model
    damping: float = Field(5.0, ge=0, le=20)  # N m s/rad
    rate_filter_hz: float = Field(150.0, ge=10, le=500)


class LeverSettings(Settings):
    """The converter's readings at the lever's two ends. Make them equal if the lever is not fitted."""

    rest: int = Field(410, ge=205, le=3890)
    full: int = Field(3686, ge=205, le=3890)


class SensorsSettings(Settings):
    throttle: LeverSettings = LeverSettings()
    clutch: LeverSettings = LeverSettings()
    front_brake: LeverSettings = LeverSettings()
    rear_brake: LeverSettings = LeverSettings()
    dead_zone: float = Field(0.03, ge=0, le=0.25)
    filter_hz: float = Field(60.0, ge=1, le=500)
