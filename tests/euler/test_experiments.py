import math
from contextlib import closing

import numpy as np
import pandas as pd
import pytest
from scipy.integrate import solve_ivp

from motorig import Controls, Recording, Ride, RideOptions, Rider, replay
from motorig.boards.emulated import emulate_board
from motorig.boards.settings import SensorsSettings
from motorig.euler import simulate
from motorig.euler.program import Program
from motorig.lab import apple, balance, motor
from motorig.lab.experiment import Setup
from motorig.signals import Signals
from motorig_hil.arm import ArmChip


def motor_error(step_s):
    signals = simulate(motor.build(motor.Parameters()), step_s, 0.01).signals

    def rates(_, state):
        speed, current = state
        return (0.023 * current - 1e-6 * speed) / 5.3e-6, (24 - 0.2 * current - 0.023 * speed) / 8.4e-5

    exact = solve_ivp(rates, (0, 0.0101), (0, 0), t_eval=signals["time"], rtol=1e-11, atol=1e-11).y
    ours = [signals["motor/speed"], signals["motor/current"]]
    return (np.abs(ours - exact).max(axis=1) / exact.max(axis=1)).max()


@pytest.mark.native
def test_the_motor_is_within_one_percent_and_converges_in_first_order():
    errors = [motor_error(step) for step in (1e-5, 1e-6, 1e-7)]
    assert errors[0] < 0.01
    assert errors == pytest.approx([0.007, 0.0007, 0.00007], rel=0.1)


@pytest.mark.native
def test_the_apple_at_its_three_levels():
    signals = simulate(apple.build(apple.Parameters()), 1e-3, 20).signals
    terminal = math.sqrt(2 * 0.15 * 9.81 / (1.225 * 0.47 * math.pi * 0.035**2))
    assert signals["apple/steady/position"] == pytest.approx(3000 - 20 * signals["time"], abs=0.01)
    assert signals["apple/gravity/position"] == pytest.approx(3000 - 9.81 / 2 * signals["time"] ** 2, abs=0.11)
    assert -signals["apple/drag/speed"][-1] == pytest.approx(terminal, rel=0.005)


def robot_rates(time, state, controller):
    """From the mass matrix, which the product never forms."""
    x, v, angle, rate, eased = state
    sin, cos = math.sin(angle), math.cos(angle)
    target = 1.3 * math.sin(0.2 * math.pi * time) if time >= 10 else 1.5 * (time >= 1)
    easing = np.clip(5 * (target - eased), -2, 2)
    force = controller * np.clip(7000 * (x - eased) + 9000 * (v - easing) + 30_000 * angle + 12_000 * rate, -300, 300)
    gap = 0.26 + cos
    floor = max(-10_000 * gap + 100 * sin * rate, 0) if gap < 0 else 0
    along = 150 * (6 <= time < 6.01) - 100 * (v + cos * rate) * (floor > 0)
    forces = [force + along + 0.5 * rate**2 * sin, (0.5 * 9.81 - floor) * sin + along * cos]
    acceleration, turning = np.linalg.solve([[2.5, 0.5 * cos], [0.5 * cos, 0.5]], forces)
    return v, acceleration, rate, turning, easing


def ours_and_scipy(seconds, controller):
    parameters = balance.Parameters(seconds=seconds, controller=controller)
    signals = simulate(balance.build(parameters), 1e-4, seconds).signals
    start = (0, 0, math.radians(1), 0, 0)
    options = {"t_eval": signals["time"][:-1], "args": (controller,), "rtol": 1e-7, "atol": 1e-9, "max_step": 0.004}
    solution = solve_ivp(robot_rates, (0, seconds), start, "LSODA", **options).y
    return signals["robot/position"][:-1], signals["robot/angle"][:-1], solution[0], solution[2]


@pytest.mark.native
def test_the_robot_follows_scipy_through_a_step_a_push_and_a_wave():
    position, angle, expected_position, expected_angle = ours_and_scipy(16, controller=True)
    assert position == pytest.approx(expected_position, abs=0.005)
    assert angle == pytest.approx(expected_angle, abs=0.005)
    times = np.linspace(0, 16, len(angle))
    assert abs(angle[(times > 6) & (times < 7)]).max() > 0.5
    assert abs(angle[(times > 9) & (times < 10)]).max() < 0.01


@pytest.mark.native
def test_without_its_controller_the_robot_falls_and_lies_on_the_floor():
    _, angle, _, expected = ours_and_scipy(5, controller=False)
    assert angle == pytest.approx(expected, abs=0.01)
    assert 0.26 + math.cos(angle[-1]) == pytest.approx(-0.5 * 9.81 / 10_000, rel=0.01)


def test_micropython_gives_the_same_bits_and_the_plots_are_drawn(motorig, tmp_path):
    for boards in ("sim", "micropython"):
        motorig("lab", "motor", "--boards", boards, "--out", f"{boards}.csv")
    assert (tmp_path / "sim.csv").read_bytes() == (tmp_path / "micropython.csv").read_bytes()
    assert list(pd.read_csv(tmp_path / "sim.csv")) == ["time", "motor/speed", "motor/current"]
    assert "<svg" in (tmp_path / "sim.html").read_text()


def test_a_board_on_a_real_port_gives_the_same_bits_and_is_back_at_work_afterwards(write):
    with closing(emulate_board("micropython", SensorsSettings(), Signals())) as board, board.serve() as served:
        bench = write("bench.toml", f'[sensors]\nkind = "real"\nport = "{served.port_name}"\n')
        for experiment, changes in ((apple, {"seconds": 1}), (balance, {"seconds": 0.1, "push_at": 0.02})):
            here, there = (experiment.run(experiment.Parameters(**changes), Setup(bench=b)) for b in (None, bench))
            assert np.array_equal(list(here.signals.values()), list(there.signals.values()))
        assert board.reboots >= 1


@pytest.mark.parametrize("board", ["pico", "pico2"])
def test_the_arm_image_gives_the_same_bits(board):
    chip = ArmChip(board)
    hard_fall = {"start_angle_deg": 80, "controller_off_at": 0.1, "periodic_at": 0, "push_at": 0.05}
    for experiment, changes, step_s in ((motor, {}, 1e-5), (apple, {}, 1e-3), (balance, hard_fall, 2e-4)):
        program = Program(experiment.build(experiment.Parameters(**changes)), step_s, steps_per_row=4)
        memory, words = chip.allocate(len(program.to_bytes())), chip.allocate(4 * 16 * 500)
        chip.write(memory, program.to_bytes())
        expected = program.run(500)
        chip.call("mr_euler_run", memory, words, len(expected))
        assert chip.read(words, expected.nbytes) == expected.tobytes()
        assert chip.read(memory, len(program.to_bytes())) == program.to_bytes()


@pytest.mark.parametrize(
    ("content", "message"),
    [("inertia = -1", "line 1: inertia = -1"), ("step_s = 0.002", "unstable"), ("voltage = 2000", "would overflow")],
)
def test_bad_parameters_are_refused_by_name(motorig, write, tmp_path, content, message):
    assert message in motorig("lab", "motor", "--settings", write("m.toml", content), "--out", "m.csv", status=2).stderr
    assert not (tmp_path / "m.csv").exists()


class Player(Rider):
    def step(self, time):
        return Controls(shift=int(1 < time < 1.1), starter=4 < time < 4.1, clutch=float(7 < time < 7.1))


def test_the_robot_is_played_with_push_wave_and_switch(tmp_path):
    options = RideOptions(
        vehicle="balance", track="flat", boards="none", fast=True, seconds=12, out=tmp_path / "a.mcap"
    )
    with Ride(options, rider=Player()) as ride:
        ride.run()
    signals = Recording(options.out).arrays()
    assert signals["vehicle/position/pitch"][1000:2000].min() < -0.5
    assert signals["robot/set_point"][6500] == pytest.approx(1.3, abs=1e-3)
    assert ride.falls == 1
    assert signals["ride/state"][:7000].max() == 0
    assert abs(signals["rig/command/pitch"]).max() > 0.005
    assert replay(options.out)["identical"]


def test_the_autopilot_takes_the_robot_round_a_bend(ride_fast, write):
    circle = "".join(f"{10 * math.sin(a):.3f},{10 - 10 * math.cos(a):.3f}\n" for a in np.linspace(0, math.tau, 60))
    summary, _ = ride_fast(vehicle="balance", track=str(write("ring.csv", f"x,y\n{circle}")), boards="none")
    assert (summary["laps"], summary["falls"], summary["off_track_s"], summary["faults"]) == (1, 0, 0, [])
