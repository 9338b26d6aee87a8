"""The sensor board, as the ride sees it."""

from motorig.boards.fixed import ONE
from motorig.boards.gains import smoothing
from motorig.boards.link import BoardLink, Wait
from motorig.boards.port import Port
from motorig.boards.schema import MESSAGES
from motorig.boards.settings import SensorsSettings
from motorig.controls import LEVERS, Controls
from motorig.signals import Signals

_CONFIG = MESSAGES["sensors_config"]
_THROTTLE, _CLUTCH, _FRONT_BRAKE, _REAR_BRAKE = (MESSAGES["sensors_status"].index[lever] for lever in LEVERS)


class Sensors:
    def __init__(self, port: Port, settings: SensorsSettings, signals: Signals) -> None:
        self.link = BoardLink("sensors", port, signals)
        self.settings = settings

    def connect(self, wait: Wait) -> None:
        settings = self.settings
        ends = {
            f"{lever}_{end}": getattr(getattr(settings, lever), end) for lever in LEVERS for end in ("rest", "full")
        }
        words = _CONFIG.pack(dead_zone=settings.dead_zone, smoothing=smoothing(settings.filter_hz), **ends)
        self.link.greet(wait)
        self.link.configure(wait, (_CONFIG, words))

    def read_into(self, controls: Controls) -> None:
        words = self.link.words
        controls.throttle = words[_THROTTLE] / ONE
        controls.clutch = words[_CLUTCH] / ONE
        controls.front_brake = words[_FRONT_BRAKE] / ONE
        controls.rear_brake = words[_REAR_BRAKE] / ONE
