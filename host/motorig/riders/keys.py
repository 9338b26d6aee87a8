"""A person at a keyboard or gamepad, whose page sends what they hold down."""

from motorig.controls import LEVERS, Controls
from motorig.riders.rider import Rider
from motorig.telemetry.commands import Commands
from motorig.telemetry.stream import Json
from motorig.units import TICK_S

FULL_STEER_TORQUE = 11.0  # N m; it asks the balance assist for all the lean that it gives
SILENT_S = 0.5  # then the page has frozen, and every key counts as released
SHIFT_S = 0.08  # a tap holds the gear lever at least this long
# A key is all or nothing, so each control travels as a hand would move it: seconds to apply it, and to let go.
TRAVEL_S = {
    "throttle": (0.5, 0.15),
    "clutch": (0.1, 0.6),
    "front_brake": (0.5, 0.1),
    "rear_brake": (0.4, 0.1),
    "turn": (0.5, 0.5),
}


def _share(value: float, least: float) -> float:
    if not least <= value <= 1:
        raise ValueError(f"{value} is not between {least} and 1")
    return float(value)


class KeysRider(Rider):
    endless = True
    assist = 1.0

    def __init__(self, commands: Commands, counter_steers: bool) -> None:
        """The keys say which way to turn. On two wheels, the bar is pushed the other way."""
        self._torque_to_turn_left = -FULL_STEER_TORQUE if counter_steers else FULL_STEER_TORQUE
        commands.on("keys", self.hear)
        self.restart(0.0)

    def restart(self, distance: float) -> None:
        self._controls = Controls()
        self._now = dict.fromkeys(TRAVEL_S, 0.0)
        self._shift_s = self._silent_s = 0.0
        self._let_go()

    def _let_go(self) -> None:
        self._held, self._shift = dict.fromkeys(TRAVEL_S, 0.0), 0
        self._controls.starter = False

    def hear(self, keys: Json) -> None:
        held = {name: _share(keys.get(name, 0), 0) for name in LEVERS} | {"turn": _share(keys.get("turn", 0), -1)}
        self._held, self._shift, self._silent_s = held, round(_share(keys.get("shift", 0), -1)), 0.0
        self._controls.starter, self._controls.automatic = bool(keys.get("starter")), not keys.get("manual")
        if self._shift:
            self._controls.shift, self._shift_s = self._shift, SHIFT_S

    def step(self, time: float) -> Controls:
        self._silent_s += TICK_S
        self._shift_s -= TICK_S
        if self._silent_s > SILENT_S:
            self._let_go()
        for name, (apply_s, release_s) in TRAVEL_S.items():
            now = self._now[name]
            self._now[name] = max(now - TICK_S / release_s, min(now + TICK_S / apply_s, self._held[name]))

        controls = self._controls
        controls.throttle, controls.clutch, controls.front_brake, controls.rear_brake, turn = self._now.values()
        controls.steer_torque = turn * self._torque_to_turn_left
        if self._shift_s <= 0:
            controls.shift = self._shift
        return controls
