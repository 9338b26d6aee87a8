"""The sensor board, and what must be true before a motor comes on."""

import numpy as np
import pytest

from motorig.boards.arming import arm_boards, await_consent
from motorig.boards.attached import AttachedBoards
from motorig.boards.settings import HandlebarSettings, SensorsSettings
from motorig.controls import Controls
from motorig.faults import FaultError
from motorig.signals import Signals

pytestmark = pytest.mark.native


class Bench(AttachedBoards):
    def __init__(self, kind="sim", **handlebar):
        self.signals = Signals()
        super().__init__(self.signals, HandlebarSettings(kind=kind, **handlebar), SensorsSettings(kind=kind))
        self.bar, self.levers = self.emulated["handlebar"].plant.bar, self.emulated["sensors"].plant.levers

    def watch(self, name, ticks):
        return np.array([self.wait() or self.signals[name] for _ in range(ticks)])


def test_every_control_arrives(opened, kind):
    bench = opened(Bench(kind))
    bench.connect()
    for hands in (Controls(0.25, 1, 0.5, 0.75, shift=1, starter=True), Controls(shift=-1), Controls()):
        bench.emulated["sensors"].touch(hands)
        bench.watch("sensors/throttle", 40)
        bench.sensors.read_into(seen := Controls())
        for name in ("throttle", "clutch", "front_brake", "rear_brake", "shift", "starter"):
            assert getattr(seen, name) == pytest.approx(getattr(hands, name), abs=1e-3), name


def test_noise_and_spikes_leave_a_released_throttle_at_zero_and_a_step_quick(opened, kind):
    bench = opened(Bench(kind))
    bench.levers.noise, bench.levers.spike_every = 0.02 * 4095, 37
    bench.connect()
    assert not bench.watch("sensors/throttle", 2000).any()
    bench.levers.hands.throttle = 1
    assert bench.watch("sensors/throttle", 10)[-1] > 0.9
    bench.sensors.link.check()


@pytest.mark.parametrize("rail", [0, 4095])
def test_a_broken_brake_wire_closes_the_throttle_and_never_brakes(opened, kind, rail):
    bench = opened(Bench(kind))
    bench.levers.hands.throttle = 0.5
    bench.connect()
    bench.levers.pinned[2] = rail
    assert not bench.watch("sensors/front_brake", 20).any()
    bench.levers.pinned[2] = -1
    assert not bench.watch("sensors/throttle", 20).any()
    with pytest.raises(FaultError, match="lever_wiring"):
        bench.sensors.link.check()


def test_a_bouncing_gear_lever_shifts_once(opened):
    bench, shifts = opened(Bench()), []
    bench.connect()
    for closed in [1, 0, 1, 1, 0, 1, 0] + [1] * 20 + [0, 1, 0, 0, 1] + [0] * 20:
        bench.levers.hands.shift = closed
        shifts.extend(bench.watch("sensors/shift", 1))
    assert np.count_nonzero(np.diff(shifts)) == 2


def test_the_fan_and_the_shaker_follow_the_bike_and_stop_by_themselves(opened, kind):
    bench = opened(Bench(kind))
    bench.connect()
    for speed, rpm, duties in ((10, 6000, (0.25, 0.5)), (90, 0, (1, 0))):
        bench.sensors.effects(speed, rpm)
        bench.watch("sensors/fan", 200)
        assert (bench.levers.fan, bench.levers.shaker) == pytest.approx(duties, abs=1e-3)
    bench.watch("sensors/fan", 52)
    assert bench.levers.fan == 0


def test_levers_can_be_injected(opened):
    bench = opened(Bench())
    bench.connect()
    bench.sensors.inject(throttle=2048, clutch=410, front_brake=410, rear_brake=410)
    assert bench.watch("sensors/throttle", 40)[-1] == pytest.approx(0.5, abs=1e-3)


def reverse(name):
    return lambda bench: setattr(bench.bar, name, -getattr(bench.bar, name))


def damage(role):
    def flip_a_bit(bench):
        chip = bench.emulated[role].chip
        content = bytearray(chip.calibration_file)
        content[14] ^= 0x10
        chip.calibration_file = bytes(content)
        bench.emulated[role].reboot()

    return flip_a_bit


@pytest.mark.parametrize(
    ("mishap", "cause"),
    [
        (reverse("motor_sign"), "motor_reversed"),
        (reverse("counts_per_rad"), "encoder_reversed"),
        (reverse("sensor_per_nm"), "sensor_reversed"),
        (lambda bench: setattr(bench.bar, "counts_per_rad", 0), "encoder_dead"),
        (lambda bench: setattr(bench.bar, "motor_wire_cut", True), "no_movement"),
        (lambda bench: setattr(bench.bar, "sensor_centre", 2300), "feedback_sensor"),
        (lambda bench: setattr(bench.bar, "stop_open", True), "stop_switch"),
        (lambda bench: setattr(bench.bar, "reply_wire_cut", True), "driver_silent"),
        (lambda bench: setattr(bench.levers.hands, "throttle", 0.05), "throttle_open"),
        (lambda bench: setattr(bench.levers, "run_switch", False), "run_switch"),
        (damage("handlebar"), "uncalibrated"),
        (damage("sensors"), "uncalibrated"),
    ],
)
def test_arming_is_refused_with_the_reason_and_under_2_nm(opened, kind, mishap, cause):
    bench, torques = opened(Bench(kind, feedback="current")), []
    mishap(bench)
    bench.pace = lambda: torques.append(abs(bench.bar.torque))
    bench.connect()
    with pytest.raises(FaultError) as refusal:
        arm_boards(bench)
    assert refusal.value.fault.cause == cause
    assert max(torques) < 2
    assert not bench.watch("plant/handlebar/torque", 60)[-1]


def test_the_board_itself_refuses_to_arm_on_a_damaged_calibration(opened, kind):
    bench = opened(Bench(kind))
    damage("handlebar")(bench)
    bench.connect()
    assert bench.handlebar.link.hello.calibration == "damaged"
    with pytest.raises(FaultError, match="uncalibrated"):
        bench.handlebar.arm(bench.wait)


def test_a_light_grip_does_not_stop_the_direction_check(opened):
    bench = opened(Bench())
    bench.emulated["handlebar"].plant.grip("held")
    bench.connect()
    arm_boards(bench)
    assert bench.handlebar.mode == "armed"


@pytest.mark.parametrize("role", ["sensors", "handlebar"])
def test_consent_is_a_switch_turned_off_and_then_on(opened, role):
    bench, ticks = opened(Bench()), iter(range(10**6))
    bench.connect()
    bench.real = {role: None}

    def hand():
        tick = next(ticks)
        off = 500 <= tick < 520 or 1000 <= tick < 1100  # a glitch, then the real thing
        bench.levers.run_switch, bench.bar.stop_open = not off, off

    bench.pace = hand
    await_consent(bench, say=lambda text: None)
    assert 1150 <= next(ticks) < 1165
