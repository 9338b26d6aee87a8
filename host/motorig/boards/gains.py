"""The handlebar's gains and limits, derived from its motor and the bandwidth that is asked for."""

import math

from motorig._core import lib
from motorig.boards.fixed import ONE
from motorig.boards.settings import ESTIMATOR_STEP_S, HandlebarSettings
from motorig.units import TICK_S

# The integral acts four times slower than the loop, which leaves the loop's phase margin nearly whole.
INTEGRAL_SHARE = 0.25


def smoothing(corner_hz: float) -> float:
    """The share of a step that a first-order lag covers in one tick."""
    return 1 - math.exp(-math.tau * corner_hz * TICK_S)


def handlebar_gains(settings: HandlebarSettings) -> dict[str, float]:
    """Over a tick the winding gives torque' = decay × torque + gain × volts; kp moves that pole to the bandwidth."""
    motor = settings.motor
    decay = (1 - ESTIMATOR_STEP_S * motor.resistance / motor.inductance) ** lib.MR_MOTOR_STEPS_PER_TICK
    feed_forward = motor.resistance / motor.torque_per_amp
    gain = (1 - decay) / feed_forward
    response = smoothing(settings.bandwidth_hz)
    kp = (decay - (1 - response)) / gain
    return {
        "stiffness": settings.stiffness,
        "damping": settings.damping,
        "rate_smoothing": smoothing(settings.rate_filter_hz),
        "resistance": motor.resistance,
        "step_over_inductance": ESTIMATOR_STEP_S / motor.inductance,
        "torque_per_amp": motor.torque_per_amp,
        "back_emf": settings.back_emf_share * motor.torque_per_amp,
        "feed_forward": feed_forward,
        "kp": kp,
        "ki_dt": (kp + feed_forward) * response * INTEGRAL_SHARE,
        "response": response,
    }


def handlebar_limits(settings: HandlebarSettings) -> dict[str, float]:
    """Counts and duty are plain integers, so the coefficients between them and Q16.16 carry its scale."""
    return {
        "max_torque": settings.max_torque_nm,
        "timeout_us": settings.timeout_ms * 1000,
        "fade_in_step": TICK_S / settings.fade_in_s,
        "angle_per_count": ONE * math.tau / (settings.encoder_counts * settings.motor.gear_ratio),
        "angle_per_pot_count": ONE * math.radians(settings.pot_range_deg) / 4096,
        "pot_centre": settings.pot_centre,
        "supply": settings.supply,
        "duty_per_volt": lib.MR_SABERTOOTH_FULL_DUTY / settings.supply / ONE,
    }
