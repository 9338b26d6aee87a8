import numpy as np
import pytest

from motorig.cueing.motion_log import MotionLog
from motorig.units import CUE_S, GRAVITY


@pytest.fixture(scope="session")
def winding_road():
    """30 s of balanced turns on a level road, with braking between them, from the closed-form equations."""
    time = CUE_S * np.arange(7500)
    speed = 20 - 5 * np.cos(0.42 * time)
    lean, rolling = 0.5 * np.sin(0.6 * time) ** 3, 0.9 * np.sin(0.6 * time) ** 2 * np.cos(0.6 * time)
    turning, none = -GRAVITY * np.tan(lean) / speed, np.zeros(len(time))
    return MotionLog.of(
        np.column_stack([2.1 * np.sin(0.42 * time), none, GRAVITY / np.cos(lean)]),
        angular_rate=np.column_stack([rolling, turning * np.sin(lean), turning * np.cos(lean)]),
        attitude=np.column_stack([lean, none, np.cumsum(turning) * CUE_S]),
        speed=speed,
    )
