"""The handlebar board, judged on its plant's true torque."""

import numpy as np
import pytest

from motorig.boards.emulated import emulate_board
from motorig.boards.handlebar import Handlebar
from motorig.boards.settings import HandlebarSettings
from motorig.faults import FaultError
from motorig.signals import Signals

pytestmark = pytest.mark.native


class Dynamometer:
    def __init__(self, kind, **settings):
        self.signals = Signals()
        settings = HandlebarSettings(fade_in_s=0.5, **settings)
        self.board = emulate_board(kind, settings, self.signals)
        self.board.plant.bar.clamped = True
        self.handlebar = Handlebar(self.board.port, settings, self.signals)
        self.handlebar.connect(self.board.tick)
        self.handlebar.arm(self.board.tick)
        self.hold(0, 510)

    def hold(self, torque, ticks):
        """With a torque of None the host says nothing."""
        torques = []
        for _ in range(ticks):
            if torque is not None:
                self.handlebar.command(torque=torque, coupling=0)
            self.board.tick()
            self.handlebar.link.poll()
            torques.append(self.signals["plant/handlebar/torque"])
        return np.array(torques)


@pytest.fixture(params=["sim", "micropython"])
def dynamometer(request):
    rig = Dynamometer(request.param)
    yield rig
    rig.board.close()


def test_a_step_is_quick_and_barely_overshoots(dynamometer):
    torques = dynamometer.hold(5, 50)
    assert torques[5] > 4.5
    assert torques.max() < 5.5
    assert torques[-1] == pytest.approx(5, rel=0.01)


def test_torque_stays_within_the_cap(dynamometer):
    for wanted in (-1000, -21, -19, 19, 21, 1000):
        assert dynamometer.hold(wanted, 40)[-1] == pytest.approx(np.clip(wanted, -20, 20), rel=0.01)


def test_the_bar_goes_limp_and_stays_so_when_the_host_falls_silent(dynamometer):
    dynamometer.hold(8, 50)
    assert dynamometer.hold(None, 50)[-1] == 0
    assert not dynamometer.hold(8, 100).any()
    with pytest.raises(FaultError, match="host_silent"):
        dynamometer.handlebar.link.check()


def test_the_integral_does_not_wind_up_at_the_voltage_limit():
    rig = Dynamometer("sim", supply=6.0, max_torque_nm=30.0)
    assert rig.hold(30, 5000)[-1] == pytest.approx(6 / 0.6 * 0.064 * 31.98, rel=0.01)
    torques = rig.hold(0, 50)
    assert abs(torques[-1]) < 0.5
    assert torques.min() > -1
