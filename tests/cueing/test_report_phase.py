import numpy as np
import pytest

from motorig.cueing.report import phase_deg

OMEGA = np.logspace(-1, 1, 30)


def test_a_lag_starts_from_zero_and_a_washout_ends_there():
    lag, washout = 1 / (1 + 1j * OMEGA) ** 4, (1j * OMEGA / (1 + 1j * OMEGA)) ** 3
    assert phase_deg(lag) == pytest.approx(-4 * np.degrees(np.arctan(OMEGA)))
    assert phase_deg(washout) == pytest.approx(270 - 3 * np.degrees(np.arctan(OMEGA)))
