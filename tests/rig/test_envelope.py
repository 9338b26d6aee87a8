import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from motorig.faults import FaultError
from motorig.rig.envelope import Envelope
from motorig.rig.settings import PlatformSettings
from motorig.units import CUE_S

LOW, HIGH, SPEED, ACCELERATION = np.array(PlatformSettings().limits()).T
any_pose = st.tuples(*[st.floats(-1e6, 1e6) | st.floats(-0.5, 0.5)] * 6)


@given(st.lists(st.tuples(any_pose | st.none(), st.integers(1, 300)), min_size=1, max_size=6))
def test_no_request_takes_a_pose_past_any_limit(requests):
    envelope, poses = Envelope(PlatformSettings()), [np.zeros(6)] * 2
    for wanted, periods in requests:
        poses += [envelope.follow(wanted) if wanted else envelope.park() for _ in range(periods)]
    assert np.all((poses >= LOW) & (poses <= HIGH))
    assert np.all(np.abs(np.diff(poses, axis=0)) <= SPEED * CUE_S)
    assert np.all(np.abs(np.diff(poses, 2, axis=0)) <= ACCELERATION * CUE_S**2)


def test_a_gentle_motion_passes_unchanged_and_then_parks():
    envelope = Envelope(PlatformSettings())
    for time in np.arange(0, 1.5, CUE_S):
        wanted = (0.03 * (1 - math.cos(2 * time)),) * 6
        assert envelope.follow(wanted) == pytest.approx(wanted, abs=1e-9)
    for _ in range(500):
        envelope.park()
    assert envelope.parked


@pytest.mark.parametrize("bad", [math.nan, math.inf, -math.inf])
def test_a_value_that_is_not_finite_is_a_fault(bad):
    with pytest.raises(FaultError, match="not_finite"):
        Envelope(PlatformSettings()).follow((0, 0, bad, 0, 0, 0))
