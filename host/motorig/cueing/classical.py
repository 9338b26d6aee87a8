"""The classical washout: high-passed translation and rotation, and tilt for what is sustained."""

import math

import numpy as np
from pydantic import Field

from motorig.cueing.algorithm import Cueing
from motorig.cueing.filters import FilterBank, TransferFunction
from motorig.files.settings import Settings
from motorig.motion import Motion, Pose
from motorig.units import CUE_S, GRAVITY


class Translation(Settings):
    gain: float = Field(0.2, ge=0, le=2)
    omega: float = Field(2.5, gt=0, le=50)  # rad/s
    zeta: float = Field(1.0, gt=0, le=10)
    omega_return: float = Field(0.5, gt=0, le=50)  # without it a steady acceleration would hold the platform out

    def transfer_function(self) -> TransferFunction:
        """From acceleration to position."""
        return [self.gain, 0], np.polymul([1, 2 * self.zeta * self.omega, self.omega**2], [1, self.omega_return])


class Rotation(Settings):
    gain: float = Field(0.25, ge=0, le=2)
    omega: float = Field(1.0, gt=0, le=50)

    def transfer_function(self) -> TransferFunction:
        """From angular rate to angle."""
        return [self.gain], [1, self.omega]


class Tilt(Settings):
    gain: float = Field(0.2, ge=0, le=2)
    omega: float = Field(5.0, gt=0, le=50)
    zeta: float = Field(1.0, gt=0, le=10)
    rate_deg: float = Field(3.0, gt=0, le=30)  # per second; people notice more

    def transfer_function(self) -> TransferFunction:
        return [self.gain * self.omega**2], [1, 2 * self.zeta * self.omega, self.omega**2]


class ClassicalSettings(Settings):
    surge: Translation = Translation()
    sway: Translation = Translation()
    heave: Translation = Translation(omega=4.0)
    roll: Rotation = Rotation()
    pitch: Rotation = Rotation()
    yaw: Rotation = Rotation()
    tilt: Tilt = Tilt()


class Classical(Cueing):
    def __init__(self, settings: ClassicalSettings) -> None:
        s = self.settings = settings
        channels = (s.surge, s.sway, s.heave, s.roll, s.pitch, s.yaw, s.tilt, s.tilt)
        self._filters = FilterBank([channel.transfer_function() for channel in channels], CUE_S)
        self._tilt_roll = self._tilt_pitch = 0.0

    def step(self, motion: Motion | None) -> Pose:
        motion = motion or Motion(0.0)
        x, y, z = motion.specific_force
        outputs = self._filters.step((x, y, z - GRAVITY, *motion.angular_rate, x, y)).tolist()
        surge, sway, heave, roll, pitch, yaw, steady_x, steady_y = outputs
        # nose up presses the rider back, as speeding up does; right side down presses as a left turn does
        self._tilt_pitch = self._tilt_towards(self._tilt_pitch, -steady_x)
        self._tilt_roll = self._tilt_towards(self._tilt_roll, steady_y)
        return surge, sway, heave, roll + self._tilt_roll, pitch + self._tilt_pitch, yaw

    def _tilt_towards(self, tilt: float, force: float) -> float:
        most = math.radians(self.settings.tilt.rate_deg) * CUE_S
        return tilt + max(-most, min(most, math.asin(max(-1.0, min(1.0, force / GRAVITY))) - tilt))
