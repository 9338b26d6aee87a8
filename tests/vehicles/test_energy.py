import numpy as np
import pytest
from motorig._physics import lib

from motorig.units import GRAVITY
from motorig.vehicles.motorcycle.linkage import shock_length
from motorig.world.world import plane_world

pytestmark = pytest.mark.native

UNDAMPED = {f"{part}.damping": 0 for part in ("steering", "frame_twist", "rider_lean", "fork", "shock")} | {
    "aero": None
}


def stop_energy(position, low, high, low_coefficient, high_coefficient):
    return (low_coefficient * max(low - position, 0) ** 6 + high_coefficient * max(position - high, 0) ** 6) / 6


def energy(on):
    """Summed body by body and spring by spring, with none of the model's own force laws."""
    bike, model, data = on.settings, on.bike.multibody.model, on.bike.multibody.data
    total = 0.5 * model.jnt_stiffness[1:] @ data.qpos[7:] ** 2
    for body in range(1, model.nbody):
        spin = data.cvel[body, :3]
        velocity = data.cvel[body, 3:] + np.cross(spin, data.xipos[body] - data.subtree_com[1])
        total += model.body_mass[body] * (0.5 * velocity @ velocity + GRAVITY * data.xipos[body, 2])
        total += 0.5 * model.body_inertia[body] @ (spin @ data.ximat[body].reshape(3, 3)) ** 2
    for end, load in zip(("front", "rear"), bike.static_loads, strict=True):
        wheel, tyre = data.body(f"{end}_wheel"), getattr(bike, end)
        to_crown = getattr(bike.bodies, f"{end}_wheel").centre[1] - tyre.crown_radius
        height = wheel.xpos[2] - to_crown * np.sqrt(1 - wheel.xmat[7] ** 2) - tyre.crown_radius
        total += 0.5 * tyre.radial_stiffness * max(load / tyre.radial_stiffness - height, 0) ** 2
    if (shock := bike.shock) and (fork := bike.fork):
        length, travel = float(shock_length(shock, np.array(on["suspension/swing_arm"]))), on["suspension/fork"]
        total += 0.5 * shock.stiffness * (length - shock.free_length) ** 2 + on.bike.c.fork_preload * travel
        total += stop_energy(
            length, shock.min_length, shock.max_length, shock.bump_coefficient, shock.rebound_coefficient
        )
        total += stop_energy(travel, -fork.extension, fork.compression, fork.stop_coefficient, fork.stop_coefficient)
    return total


def drift(on, nudges):
    """The largest change in 10 s, and the energy that the nudges brought."""
    before = energy(on)
    for index, rate in nudges.items():
        on.bike.multibody.data.qvel[index] += rate
    lib.mr_multibody_update(on.bike.multibody.tree)
    start, changes = energy(on), []
    for _ in range(20):
        on.ride(0.5, clutch=1)
        changes.append(abs(energy(on) - start))
    assert not on.bike.fallen
    return max(changes), start - before


def test_an_undamped_motorcycle_bounces_for_ever(track):
    on = track("gsxr1000", 10, UNDAMPED, plane_world(grip=0))
    change, bounce = drift(on, {2: 0.4})
    assert change < 0.001 * bounce  # of the bounce alone, without the far larger energy of its speed


def test_the_benchmark_bicycle_turns_its_weave_into_speed(track):
    # the case of Meijaard 2007, figure 4; the tyres' small slip is the only loss
    on = track("whipple", 4.6, {"front.radial_damping": 0, "rear.radial_damping": 0})
    change, _ = drift(on, {3: 0.5})
    assert change < 0.001 * 0.5 * on.settings.mass * 4.6**2
    assert on["speed"] > 4.62
