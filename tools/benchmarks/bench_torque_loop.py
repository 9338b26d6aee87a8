"""Our torque loop beside the 2017 rig's, on the same plant. Run with -s to see the table.

Theirs is the report's law with its gains in driver counts, where they are stable: 54 Hz, ±127 counts.
"""

import math

import numpy as np
import pytest
from motorig_hil._plants import lib

from motorig_hil.dynamometer import Dynamometer

OLD_HZ, OLD_KP, OLD_KI, OLD_FULL = 54, 0.3, 100.0, 127


def ours(requests):
    return Dynamometer().start().play(requests)


def theirs(requests):
    rig = Dynamometer(driver="pwm")  # without the serial line's delay, which flatters it
    rig.bar.clamped, wires, motor = True, rig.board.wires, rig.settings.motor
    counts, last_error, torques = 0.0, 0.0, []
    for tick, request in enumerate(requests):
        rig.plant.step()
        torques.append(rig.bar.torque)
        if tick * OLD_HZ % 1000 < OLD_HZ:
            error = request - motor.torque_per_amp * counts / OLD_FULL * rig.settings.supply / motor.resistance
            change = OLD_KP * (error - last_error) + OLD_KI / OLD_HZ * (error + last_error) / 2
            counts, last_error = np.clip(counts + change, -OLD_FULL, OLD_FULL), error
            wires.pins_out = 1 << lib.HIL_ENABLE_PIN | int(counts < 0) << lib.HIL_BRIDGE_REVERSE_PIN
            wires.pwm[lib.HIL_BRIDGE_PWM_PIN] = round(abs(counts)) * 65535 // OLD_FULL
    return np.array(torques)


def measure(loop):
    steps = [loop([0.0] * wait + [5.0] * 400)[wait:] for wait in range(24)]  # at every phase of either loop
    figures = {
        "worst ms to 90 %": max(int(np.argmax(step > 4.5)) for step in steps),
        "overshoot %": round(max(step.max() for step in steps) * 20 - 100, 1),
    }
    for hertz in (5, 40):
        phase = math.tau * hertz * np.arange(3000) / 1000
        gain = 2j * np.mean((loop(5 * np.sin(phase)) * np.exp(-1j * phase))[1000:]) / 5
        figures[f"lag at {hertz} Hz, degrees"] = round(-np.angle(gain, deg=True) % 360)
        figures[f"gain at {hertz} Hz"] = round(float(abs(gain)), 2)
    return figures


@pytest.mark.benchmark(group="torque loop")
def test_torque_loop_beside_2017(benchmark):
    new, old = benchmark.pedantic(lambda: (measure(ours), measure(theirs)), rounds=1)
    benchmark.extra_info.update(ours=new, theirs=old)
    print(f"\n{'':26}{'ours':>8}{'2017':>8}", *(f"{name:26}{new[name]:8}{old[name]:8}" for name in new), sep="\n")
    assert new["worst ms to 90 %"] < old["worst ms to 90 %"]
