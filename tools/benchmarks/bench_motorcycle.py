"""A motorcycle's step, with its tyres and powertrain, beside a bare MuJoCo step of the same tree and integrator."""

import mujoco
import pytest

from motorig.controls import Controls
from motorig.signals import Signals
from motorig.vehicles.loading import load_vehicle
from motorig.world.world import plane_world

STEPS, ROUNDS = 1000, 30


def riding_bandit():
    bike = load_vehicle("bandit", plane_world(), Signals())
    bike.place(0.0, 20.0)
    return bike


@pytest.mark.benchmark(group="motorcycle")
def test_motorcycle_steps(benchmark):
    bike, controls = riding_bandit(), Controls(throttle=0.3, steer_torque=3.0)

    def run():
        for _ in range(STEPS):
            bike.step(controls)

    benchmark.pedantic(run, setup=lambda: bike.place(0.0, 20.0), rounds=ROUNDS)
    assert not bike.fallen


@pytest.mark.benchmark(group="motorcycle")
def test_bare_mujoco_steps(benchmark):
    bike = riding_bandit()
    model, data = bike.multibody.model, bike.multibody.data
    model.opt.integrator, model.opt.timestep = mujoco.mjtIntegrator.mjINT_RK4, 0.001

    def run():
        for _ in range(STEPS):
            mujoco.mj_step(model, data)

    benchmark.pedantic(run, setup=lambda: bike.place(0.0, 20.0), rounds=ROUNDS)
    assert data.time == pytest.approx(1.0)
