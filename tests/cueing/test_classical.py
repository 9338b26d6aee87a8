import math

import numpy as np
import pytest
from scipy import signal

from motorig.cueing.classical import Classical, ClassicalSettings
from motorig.motion import Motion
from motorig.units import CUE_S, GRAVITY


def poses(motion, seconds):
    cueing = Classical(ClassicalSettings())
    return np.array([cueing.step(motion) for _ in range(round(seconds / CUE_S))])


def test_heave_and_yaw_match_their_transfer_functions_in_scipy():
    result = poses(Motion(0, specific_force=(0, 0, GRAVITY + 1), angular_rate=(0, 0, 1)), 5)
    times = np.arange(len(result) + 1) * CUE_S
    heave = signal.step(([0.2, 0], np.polymul([1, 8, 16], [1, 0.5])), T=times)[1]
    yaw = signal.step(([0.25], [1, 1]), T=times)[1]
    assert result[:, 2] == pytest.approx(heave[1:], abs=1e-12)
    assert result[:, 5] == pytest.approx(yaw[1:], abs=1e-12)


def test_a_sustained_force_becomes_a_slow_tilt_and_the_platform_returns_to_centre():
    result = poses(Motion(0, specific_force=(4, 2, GRAVITY)), 40)
    surge, sway, _, roll, pitch, _ = result[-1]
    assert (surge, sway) == pytest.approx((0, 0), abs=1e-6)
    assert (-GRAVITY * math.sin(pitch), GRAVITY * math.sin(roll)) == pytest.approx((0.2 * 4, 0.2 * 2))
    assert np.abs(np.diff(result[:, 3:5], axis=0)).max() / CUE_S == pytest.approx(math.radians(3))
