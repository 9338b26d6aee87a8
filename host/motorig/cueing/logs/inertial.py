"""Motion from an accelerometer and a gyroscope, in any units and at any mounting."""

import math
from pathlib import Path

import numpy as np

from motorig.cueing.logs.mounting import Hints, estimate_lean, find_forward, find_up, frame
from motorig.cueing.motion_log import MotionLog
from motorig.errors import InputError
from motorig.signals import Floats
from motorig.units import GRAVITY

SURELY_RADIANS, SURELY_DEGREES = 3.0, 8.0  # per second, for the fastest hundredth of a ride


def _text(direction: Floats) -> str:
    return "({:.2f}, {:.2f}, {:.2f})".format(*direction.round(2) + 0.0)


class Inertial:
    """Rows of `force` and `rate`, on their way from the logger's units and axes to ours."""

    def __init__(self, path: Path, force: Floats, rate: Floats, speed: Floats | None) -> None:
        self._path, self.force, self.rate, self.speed = path, force, rate, speed
        self.notes: list[str] = []

    @property
    def _steady(self) -> float:
        return float(np.linalg.norm(np.median(self.force, axis=0)))

    def guess_force_unit(self, in_our_axes: bool) -> None:
        sizes, upwards = np.linalg.norm(self.force, axis=1), np.median(self.force[:, 2])
        if abs((upwards if in_our_axes else self._steady) - 1.1) < 0.3 and np.percentile(sizes, 99) < 4:
            self.force = self.force * GRAVITY
            self.notes.append("Its steady force is about 1, so it is taken to be in g.")
        elif not in_our_axes and not 0.7 < self._steady / GRAVITY < 1.6:
            advice = "Put the unit in the header, as in 'ax (m/s²)' or 'ax (g)'."
            raise InputError(
                f"its steady force is {self._steady:.2g}, which is not gravity in any unit. {advice}", self._path
            )

    def guess_rate_unit(self, in_our_axes: bool) -> None:
        fast = np.percentile(np.linalg.norm(self.rate, axis=1), 99)
        if fast > SURELY_DEGREES:
            self.rate = np.radians(self.rate)
            self.notes.append(f"Its angular rate reaches {fast:.0f}, so it is taken to be in °/s.")
        elif fast > SURELY_RADIANS and not in_our_axes:
            advice = "Put the unit in the header, as in 'gx (rad/s)' or 'gx (deg/s)'."
            raise InputError(f"its angular rate reaches {fast:.1f}, which may be rad/s or °/s. {advice}", self._path)

    def motion(self, hints: Hints, in_our_axes: bool, lean: Floats | None) -> MotionLog:
        has_gravity = self._steady > 0.6 * GRAVITY
        if not in_our_axes or hints.forward or hints.up:
            turn = self._mounting(hints, has_gravity)
            self.force, self.rate = self.force @ turn.T, self.rate @ turn.T
        elif (upwards := np.median(self.force[:, 2])) < -0.6 * GRAVITY:
            raise InputError(
                f"its z is {upwards:.1f} at rest, but ours points up. Pass --forward x --up -z.", self._path
            )
        else:
            has_gravity = bool(upwards > 0.4 * GRAVITY)
        lean = estimate_lean(self.rate) if lean is None else lean
        none = np.zeros(len(lean))
        if not has_gravity:
            self.force = self.force + GRAVITY * np.column_stack([none, np.sin(lean), np.cos(lean)])
            self.notes.append("Its force leaves out gravity, so that is added, at the bike's lean.")
        attitude, speed = np.column_stack([lean, none, none]), none if self.speed is None else self.speed
        log = MotionLog.of(self.force, angular_rate=self.rate, attitude=attitude, speed=speed)
        log.notes = self.notes
        return log

    def _mounting(self, hints: Hints, has_gravity: bool) -> Floats:
        forward, up = hints.direction(hints.forward), hints.direction(hints.up)
        measured_up = find_up(self.force, self.speed, forward) if has_gravity else None
        if up is None and (up := measured_up) is None:
            advice = "Pass --up with the logger's axis that does, or log the acceleration with gravity."
            raise InputError(f"has no gravity in its force, so nothing shows which way is up. {advice}", self._path)
        if measured_up is not None and measured_up @ up < math.cos(math.radians(50)):
            raise InputError(
                f"gravity shows that up is {_text(measured_up)}, not {hints.up}. Leave out --up.", self._path
            )
        evidence = "as you said"
        if forward is None:
            if (found := find_forward(up, self.force, self.rate, self.speed)) is None:
                advice = "Pass --forward with the logger's axis that faces the front: x, y, z, -x, -y or -z."
                raise InputError(
                    f"has too little turning or change of speed to show its mounting. {advice}", self._path
                )
            forward, evidence = found
            if hints.up is None:
                up = find_up(self.force, self.speed, forward)
        turn = frame(forward, up)
        self.notes.append(f"In the logger's axes, up is {_text(turn[2])} and forward is {_text(turn[0])}: {evidence}.")
        return turn
