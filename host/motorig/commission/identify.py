"""Fits the motor and the bar to a short, gentle run with the hands off."""

import itertools
from dataclasses import dataclass

import numpy as np
from matplotlib.figure import Figure
from scipy.optimize import least_squares
from scipy.signal import lfilter

from motorig._physics import ffi, lib
from motorig.boards.arming import arm_boards
from motorig.boards.attached import AttachedBoards
from motorig.boards.framing import Parser
from motorig.boards.gains import COPPER
from motorig.boards.schema import MESSAGES
from motorig.boards.settings import HandlebarSettings
from motorig.errors import RigError
from motorig.plots import new_figure
from motorig.signals import Floats
from motorig.units import TICK_S

# Half-cycles of a square wave, as (N m, ticks). Slow ones at several sizes part friction from back-EMF, and quick
# ones part inertia from inductance and delay. Each is followed by its opposite, so the bar ends where it began.
SWINGS = [
    (2.5, 200),
    (4, 150),
    (6, 100),
    (3, 60),
    (6, 40),
    (5, 25),
    (6, 16),
    (4, 11),
    (6, 7),
    (6, 4),
    (6, 16),
    (2, 150),
]
REPEATS = 3
MOST_TORQUE_NM = max(torque for torque, _ in SWINGS)
MOST_TRAVEL = 0.35  # rad from where the run began
WINDOW_TICKS = 8  # of the speeds that are reported
ANGLE_MEMORY = 0.97  # a tick. The fit forgets old angles, which drift; speeds would magnify the encoder's steps
WORST_FIT = 0.9

UNITS = {
    "resistance": "ohm",
    "inductance": "H",
    "back_emf": "V s/rad",
    "friction": "N m",
    "inertia": "kg m²",
    "delay": "s",
}
WITHOUT_SENSOR = (
    "Without a current or torque sensor the resistance cannot be identified, so it is the bench file's. Inductance, "
    "friction and inertia are known only relative to it: if it is 10 % off, so are they. Measure it with a meter."
)


@dataclass(frozen=True)
class Run:
    voltage: Floats
    angle: Floats
    sensor: Floats | None  # A or N m
    resistance_ratio: float  # of the winding as it was, to the cold one


@dataclass(frozen=True)
class Fit:
    values: dict[str, float]
    uncertainty: dict[str, float]  # one standard deviation, as a share; it has no entry for what was not identified
    quality: float  # 1 less the share of the speed's spread that the model leaves unexplained
    measured: Floats  # rad/s
    modelled: Floats

    def changes(self, settings: HandlebarSettings) -> dict[str, float]:
        """For the bench file."""
        values = self.values
        found = {
            "motor.resistance": values["resistance"],
            "motor.inductance": values["inductance"],
            "motor.torque_constant": values["back_emf"] / settings.motor.gear_ratio,
            "friction_nm": values["friction"],
            "bar_inertia": values["inertia"],
        }
        return {key: float(f"{value:.4g}") for key, value in found.items()}


def for_identification(settings: HandlebarSettings) -> HandlebarSettings:
    """The back-EMF is left to damp the bar, and the sensor to watch, so that wrong settings cannot run away."""
    gentle = {"back_emf_share": 0.0, "bandwidth_hz": 60.0, "sensor_filter_hz": 0.0, "fade_in_s": 0.5}
    return settings.model_copy(update=gentle | {"max_torque_nm": min(settings.max_torque_nm, MOST_TORQUE_NM)})


def _torques() -> Floats:
    pieces = [np.zeros(600)]  # for the fade-in, and for the bar to come to rest
    for sign in itertools.islice(itertools.cycle((1, -1)), REPEATS):
        pieces += [np.full(ticks, side * sign * torque) for torque, ticks in SWINGS for side in (1, -1)]
    return np.concatenate(pieces)


def record_run(boards: AttachedBoards) -> Run:
    handlebar = boards.handlebar
    assert handlebar
    link, torques, status = handlebar.link, _torques(), MESSAGES["handlebar_status"]
    arm_boards(boards)
    start_time, start_angle, link.tap = link.board_time, link["angle"], []
    try:
        while (tick := round((link.board_time - start_time) / TICK_S)) < len(torques):
            handlebar.command(torque=torques[tick], coupling=0.0)
            boards.wait()
            link.check()
            if abs(link["angle"] - start_angle) > MOST_TRAVEL:
                raise RigError("The bar wandered off, so the run was stopped. Check that it is level and untouched.")
    finally:
        data, link.tap = b"".join(link.tap), None
        handlebar.let_go(boards.wait)

    frames = [frame for frame in Parser().feed(data) if frame.type == status.id]
    if any((later.sequence - earlier.sequence) & 0xFFFF != 1 for earlier, later in itertools.pairwise(frames)):
        raise RigError("Reports were lost during the run. Check the link with `motorig doctor`, then try again.")
    columns = dict(zip(status.index, (np.array([frame.words for frame in frames]) * status.scales).T, strict=True))
    settings = handlebar.settings
    sensor = columns["torque_sensor"] / (settings.motor.torque_per_amp if settings.feedback == "current" else 1)
    ratio = 1 + COPPER * columns["winding_rise"].mean()
    return Run(columns["voltage"].copy(), columns["angle"], None if settings.feedback == "estimated" else sensor, ratio)


def _speeds(angles: Floats) -> Floats:
    return np.diff(angles[::WINDOW_TICKS]) / (WINDOW_TICKS * TICK_S)


def _recent(angles: Floats) -> Floats:
    return np.asarray(lfilter([1, -1], [1, -ANGLE_MEMORY], angles - angles[0]))


def _simulate(values: dict[str, float], run: Run) -> tuple[Floats, Floats]:
    angles, torques = np.zeros((2, len(run.voltage)))
    parameters = ffi.new("mr_fit_parameters *", values | {"resistance": values["resistance"] * run.resistance_ratio})
    arrays = [ffi.from_buffer("double[]", array) for array in (run.voltage, angles, torques)]
    lib.mr_fit_simulate(parameters, arrays[0], len(angles), arrays[1], arrays[2])
    return angles, torques


def fit_run(run: Run, settings: HandlebarSettings) -> Fit:
    motor, recent = settings.motor, _recent(run.angle)
    guess = {"resistance": motor.resistance, "inductance": motor.inductance, "back_emf": motor.torque_per_amp}
    guess |= {"friction": max(settings.friction_nm, 0.1), "inertia": settings.bar_inertia, "delay": TICK_S}
    guess |= {"sensor_lag": TICK_S / 2} if settings.feedback == "torque" else {}
    free = [name for name in guess if name != "resistance" or run.sensor is not None]

    def values_at(logarithms: Floats) -> dict[str, float]:
        return guess | {name: guess[name] * float(np.exp(each)) for name, each in zip(free, logarithms, strict=True)}

    def residuals(logarithms: Floats) -> Floats:
        values = values_at(logarithms)
        angles, torques = _simulate(values, run)
        errors = [(_recent(angles) - recent) / recent.std()]
        if run.sensor is not None:
            sensed = torques / (values["back_emf"] if settings.feedback == "current" else 1)
            errors.append((sensed - run.sensor) / run.sensor.std())
        return np.concatenate(errors)

    result = least_squares(residuals, np.zeros(len(free)), bounds=(-6, 4))
    values = values_at(result.x)
    measured, modelled = _speeds(run.angle), _speeds(_simulate(values, run)[0])
    quality = float(1 - np.linalg.norm(modelled - measured) / np.linalg.norm(measured - measured.mean()))
    if not quality > WORST_FIT:
        raise RigError(
            f"The model explains only {max(quality, 0):.0%} of the bar's motion, so nothing was identified. "
            "Keep hands and cables off the bar, check the capstan for slack, and try again."
        )
    deviations = np.sqrt(np.diag(np.linalg.pinv(result.jac.T @ result.jac)) * np.mean(result.fun**2))
    uncertainty = {name: float(each) for name, each in zip(free, deviations, strict=True) if name in UNITS}
    return Fit({name: values[name] for name in UNITS}, uncertainty, quality, measured, modelled)


def fit_figure(fit: Fit) -> Figure:
    figure, (speed, error) = new_figure(2, title=f"The model explains {fit.quality:.1%} of the motion", share_x=True)
    seconds = np.arange(len(fit.measured)) * WINDOW_TICKS * TICK_S
    speed.plot(seconds, fit.measured, label="measured")
    speed.plot(seconds, fit.modelled, "--", label="model", linewidth=1)
    speed.set(ylabel="bar's speed, rad/s")
    speed.legend()
    error.plot(seconds, fit.measured - fit.modelled, linewidth=0.7)
    error.set(xlabel="s", ylabel="left over, rad/s")
    return figure
