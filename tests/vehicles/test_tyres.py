import numpy as np
import pytest

from motorig.files.changes import settings_toml
from motorig.vehicles.tyres.loading import read_tyre
from motorig.vehicles.tyres.tmeasy import fit_tmeasy
from motorig.vehicles.tyres.tyre import Tyre

pytestmark = pytest.mark.native

# From an independent implementation of Sharp, Evangelou and Limebeer (2004).
INPUTS = [  # load, slip, sideslip, camber
    (1100, 0, 0.02, 0),
    (1600, 0, 0, 0.5),
    (1600, 0.05, 0, 0),
    (1600, -0.1, 0, 0),
    (1600, -1, 0, 0),
    (2400, 0, 0.1, 0.7),
    (2400, 0, -0.05, 0.7),
    (1600, 0.05, 0.03, 0.4),
    (800, -0.05, -0.03, -0.4),
]
FORCES = {  # Fx, Fy, Mz, and the relaxation length at 30 m/s
    "120-70": [
        (0, 364.6738, -4.21797, 0.19287),
        (0, 733.8662, 24.39884, 0.25468),
        (1727.9227, 0, 0, 0.23927),
        (-2143.8366, 0, 0, 0.23927),
        (-1540.8716, 0, 0, 0.23927),
        (0, 3119.3569, -19.51957, 0.29727),
        (0, 425.2103, 81.54857, 0.29727),
        (1604.8553, 1174.9565, 1.57682, 0.24892),
        (-754.6283, -664.5149, -3.83180, 0.15752),
    ],
    "180-55": [
        (0, 347.4173, -5.26592, 0.18849),
        (0, 515.7653, 28.95572, 0.21335),
        (1647.8962, 0, 0, 0.23640),
        (-2132.6167, 0, 0, 0.23640),
        (-1493.0063, 0, 0, 0.23640),
        (0, 2991.8132, -7.83766, 0.23563),
        (0, 277.4120, 86.85133, 0.23563),
        (1530.5286, 942.6708, 7.38453, 0.22136),
        (-739.0002, -523.9089, -4.29856, 0.13479),
    ],
    "160-70": [
        (0, 354.3168, -3.47374),
        (0, 721.7778, 22.92768),
        (1564.6913, 0, 0),
        (-1915.1855, 0, 0),
        (-1301.8638, 0, 0),
        (0, 2830.4643, 14.60148),
        (0, 72.5824, 76.42656),
        (1453.2498, 1148.3405, 13.81917),
        (-712.4253, -595.4104, -7.12573),
    ],
}


@pytest.mark.parametrize("name", FORCES)
def test_the_magic_formula_gives_the_test_points(name):
    formula = read_tyre(name)[0]
    tyre = formula.model_copy(update={"R0": min(formula.R0, 0.09)}).tyre()  # the points use the text's crown radius
    for inputs, expected in zip(INPUTS, FORCES[name], strict=True):
        found = [*map(float, tyre.forces(*inputs)[:3]), tyre.relaxation_length(inputs[0], inputs[3], 30)]
        assert found[: len(expected)] == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("bike", ["gsxr1000", "bandit"])
@pytest.mark.parametrize("end", [0, 1])
def test_tmeasy_is_within_a_tenth_of_the_peak_force(bike_settings, bike, end):
    settings = bike_settings(bike)
    formula, static = (settings.front, settings.rear)[end].read_tyre()[0], settings.static_loads[end]
    slips = np.linspace(-0.15, 0.15, 31)
    points = np.meshgrid(static * np.linspace(0.5, 2, 7), slips, slips, np.radians(np.linspace(-45, 45, 13)))
    wanted, found = formula.tyre().forces(*points), fit_tmeasy(formula, static).forces(*points)
    for a, b in ((wanted.Fx, found.Fx), (wanted.Fy, found.Fy)):
        peak_at_each_load = np.abs(a).max(axis=(0, 2, 3), keepdims=True)
        assert (np.abs(a - b) / peak_at_each_load).max() < 0.1


def test_tmeasy_passes_through_the_points_that_define_it():
    def curve(*values):
        return dict(zip(("slope", "peak_slip", "peak_force", "sliding_slip", "sliding_force"), values, strict=True))

    along = curve([18, 20], [0.17, 0.15], [1.1, 1.0], [0.9, 0.9], [0.87, 0.8])
    across = curve([15, 10], [0.18, 0.24], [1.0, 0.9], [0.8, 0.9], [0.83, 0.76])
    trail = {"trail": [0.02, 0.03], "trail_zero_slip": [0.2, 0.25], "trail_end_slip": [0.8, 0.9]}
    tyre = Tyre("tmeasy", {"nominal_load": 1000, "along": along, "across": across, **trail}, (0, 0, 0))
    assert tyre.forces(1000, sideslip=[1e-6, 0.18, 0.8, 5]).Fy == pytest.approx([0.015, 1000, 830, 830], rel=1e-4)
    assert tyre.forces(2000, sideslip=[1e-6, 0.24, 0.9]).Fy == pytest.approx([0.02, 1800, 1520], rel=1e-4)
    assert tyre.forces(1000, slip=[0.17 / 0.83, -1]).Fx == pytest.approx([1100, -870])  # its slip is over rolling speed
    assert tyre.forces(1000, sideslip=[1e-6, 0.2, 0.8]).Mz == pytest.approx([-0.02 * 0.015, 0, 0], rel=1e-4)
    assert tyre.forces(1000, sideslip=0.09, grip=0.5).Fy == pytest.approx(500)


@pytest.mark.parametrize("model", ["magic_formula", "tmeasy"])
def test_forces_are_bounded_and_oppose_slip_whatever_the_wheel_does(bike_settings, model):
    settings = bike_settings()
    formula = settings.rear.read_tyre()[0]
    tyre = fit_tmeasy(formula, settings.static_loads[1]) if model == "tmeasy" else formula.tyre()
    slips = [-3, -1, -0.1, 0, 1e-200, 0.1, 1, 3]
    load, slip, sideslip, camber, grip = np.meshgrid([-5, 0, 1, 1500, 5e4], slips, slips, [-1.05, 0, 1.05], [0, 0.3, 1])
    forces = tyre.forces(load, slip, sideslip, camber, grip)
    assert np.isfinite(forces).all()
    assert np.all(np.hypot(forces.Fx, forces.Fy) <= 2.2 * grip * np.maximum(load, 0))
    pure = camber == 0
    assert np.all((forces.Fx * slip)[pure & (sideslip == 0)] >= 0)
    assert np.all((forces.Fy * sideslip)[pure & (slip == 0)] >= 0)


def test_tmeasy_laps_the_oval(ride_fast, bike_settings, write):
    file = write(
        "tmeasy.toml", settings_toml(bike_settings("bandit", {"front.model": "tmeasy", "rear.model": "tmeasy"}))
    )
    summary, _ = ride_fast(vehicle=str(file), laps=1)
    assert (summary["laps"], summary["falls"], summary["off_track_s"], summary["faults"]) == (1, 0, 0, [])
