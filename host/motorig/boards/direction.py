"""Nudges the bar each way at under 2 N m, to see which way the encoder, the potentiometer and the sensor go."""

import math
import statistics
from dataclasses import dataclass

import numpy as np

from motorig.boards.calibration import HandlebarCalibration
from motorig.boards.handlebar import Handlebar
from motorig.boards.link import Wait
from motorig.faults import FaultError

NUDGE_NM = 1.7
FAR_ENOUGH_COUNTS = 12  # of the potentiometer: 0.8° with the reference one, and well above its noise
LONGEST_NUDGE_S = 0.6
AVERAGED_TICKS = 16
EASING_TICKS = 120


@dataclass(frozen=True)
class Nudge:
    """What followed a positive torque, under the board's present calibration."""

    angle: float  # rad, by the encoder
    pot: float  # counts
    sensor: float  # N m


def _tick(handlebar: Handlebar, wait: Wait, torque: float) -> None:
    handlebar.command(torque=torque, coupling=0.0)
    wait()
    handlebar.link.poll()
    handlebar.link.check()


def _push(handlebar: Handlebar, wait: Wait, torque: float) -> Nudge:
    link = handlebar.link
    start, end = link["angle"], link.board_time + LONGEST_NUDGE_S
    pots: list[float] = []
    sensed: list[float] = []
    moved = 0.0
    while abs(moved) < FAR_ENOUGH_COUNTS and link.board_time < end:
        _tick(handlebar, wait, torque)
        pots.append(link["raw_pot"])
        sensed.append(link["torque_sensor"])
        moved = statistics.fmean(pots[-AVERAGED_TICKS:]) - statistics.fmean(pots[:AVERAGED_TICKS])
    sign = math.copysign(1, torque)
    seen = Nudge(sign * (link["angle"] - start), sign * moved, sign * statistics.fmean(sensed))
    for share in np.linspace(1, 0, EASING_TICKS):  # or the back-EMF of the moving bar would add to the next push
        _tick(handlebar, wait, share * torque)
    return seen


def nudge(handlebar: Handlebar, wait: Wait) -> Nudge:
    """Both ways must agree, so that a hand which moves the bar cannot pass for the motor."""
    handlebar.arm(wait, probe=True)
    there, back = _push(handlebar, wait, NUDGE_NM), _push(handlebar, wait, -NUDGE_NM)
    handlebar.let_go(wait)
    if min(abs(there.pot), abs(back.pot)) < FAR_ENOUGH_COUNTS / 2 or there.pot * back.pot < 0:
        advice = (
            f"The potentiometer did not follow a nudge of {NUDGE_NM:g} N m. Let go of the bar and try again. "
            "Otherwise check the emergency stop, the enable line, the motor's leads and the capstan."
        )
        raise FaultError("handlebar", "no_movement", advice)
    if there.angle * back.angle <= 0:
        raise FaultError("handlebar", "encoder_dead", "The bar moved, but the encoder did not count. Check its wires.")
    return Nudge(there.angle + back.angle, there.pot + back.pot, (there.sensor + back.sensor) / 2)


def check_directions(handlebar: Handlebar, wait: Wait) -> None:
    """Raises FaultError if anything has been wired the other way round since the calibration."""
    handlebar.require_calibration()
    calibration = handlebar.calibration
    assert isinstance(calibration, HandlebarCalibration)
    seen = nudge(handlebar, wait)
    went_left = (seen.pot > 0) != calibration.pot_reversed
    wrong = {
        "motor": not went_left,
        "encoder": (seen.angle > 0) != went_left,
        "sensor": handlebar.settings.feedback != "estimated" and seen.sensor < 0,
    }
    for part, is_reversed in wrong.items():
        if is_reversed:
            advice = f"The {part} works the wrong way round. Put its wires back, or run `motorig calibrate`."
            raise FaultError("handlebar", f"{part}_reversed", advice)
