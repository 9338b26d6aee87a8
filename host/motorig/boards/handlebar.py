"""The handlebar board, as the ride sees it."""

import secrets

from motorig.boards.fixed import ONE, to_q16
from motorig.boards.gains import handlebar_gains, handlebar_limits
from motorig.boards.link import BoardLink, Wait
from motorig.boards.port import Port
from motorig.boards.schema import MESSAGES, MODES
from motorig.boards.settings import HandlebarSettings
from motorig.signals import Signals

HOMING_TICKS = 80
_COMMAND, _GAINS, _LIMITS = (MESSAGES[f"handlebar_{name}"] for name in ("command", "gains", "limits"))
_MODE, _REQUEST = (MESSAGES["handlebar_status"].index[field] for field in ("mode", "torque_request"))


class Handlebar:
    def __init__(self, port: Port, settings: HandlebarSettings, signals: Signals) -> None:
        self.link = BoardLink("handlebar", port, signals)
        self.settings = settings
        self._nonce = 0

    @property
    def mode(self) -> str:
        return MODES[self.link.words[_MODE]]

    @property
    def reaction(self) -> float:
        """N m on the model's steering: the other end of the coupling."""
        return -self.link.words[_REQUEST] / ONE

    def connect(self, wait: Wait) -> None:
        self.link.greet(wait)
        limits, gains = _LIMITS.pack(**handlebar_limits(self.settings)), _GAINS.pack(**handlebar_gains(self.settings))
        self.link.configure(wait, (_LIMITS, limits), (_GAINS, gains))
        for _ in range(HOMING_TICKS):
            wait()
            self.link.poll()

    def retune(self, settings: HandlebarSettings) -> None:
        """Change the gains at once. Limits change only in `connect`."""
        self.link.send(_GAINS, _GAINS.pack(**handlebar_gains(settings)))
        self.settings = settings

    def arm(self, wait: Wait) -> None:
        self._nonce = 1 + secrets.randbits(30)
        self.link.send(MESSAGES["arm"], [self._nonce])
        self.link.wait_until(lambda: self.mode == "armed", wait, "refused to arm. Power it off and on again.")

    def command(self, angle: float = 0.0, rate: float = 0.0, torque: float = 0.0, coupling: float = 1.0) -> None:
        """Pull the bar towards the model's steering with this share of the coupling, and add `torque`."""
        self.link.send(_COMMAND, (self._nonce, to_q16(angle), to_q16(rate), to_q16(torque), to_q16(coupling)))

    def release(self) -> None:
        self.link.send(MESSAGES["release"])
