import numpy as np
import pytest

from motorig import InputError
from motorig.euler import Capacitor, Inductor, Inertia, Model, contact, damper, resistor, simulate, spring, weight

pytestmark = pytest.mark.native


def test_the_arithmetic_agrees_with_numpy():
    model = Model()
    x = model.state("x", "", 11, start=-10)
    model.drive(x, 1)
    cases = {
        "sine": (x.sin(), np.sin),
        "cosine": ((3 * x).cos(), lambda x: np.cos(3 * x)),
        "product": (x * (2 - x), lambda x: x * (2 - x)),
        "quotient": (-x / (0.5 * (x * x) + 2), lambda x: -x / (0.5 * x * x + 2)),
        "magnitude": (abs(x - 1), lambda x: abs(x - 1)),
        "limit": ((-2 * x).within(3), lambda x: np.clip(-2 * x, -3, 3)),
        "gate": ((-4 * x).where(-x), lambda x: -4 * x * (x < 0)),
        "switch": (5 * model.after(12), lambda x: 5.0 * (x > 1.9995)),
    }
    for name, (expression, _) in cases.items():
        model.output(name, "", expression)
    signals = simulate(model, 0.001, 20).signals
    assert signals["x"] == pytest.approx(signals["time"] - 10, abs=1e-5)
    for name, (_, function) in cases.items():
        expected = function(signals["x"])
        assert signals[name] == pytest.approx(expected, abs=1e-5 * abs(expected).max()), name


def test_a_series_circuit_rings_as_the_textbook_says():
    model = Model()
    coil, capacitor = Inductor(model, "coil", 1e-3, limit=1), Capacitor(model, "capacitor", 1e-6, limit=20)
    coil.apply(5 - resistor(20, coil.current) - capacitor.voltage)
    capacitor.apply(coil.current)
    result = simulate(model, 1e-8, 5e-4)
    t, decay, ringing = result.signals["time"], 1e4, 3e4
    exact = 5 * (1 - np.exp(-decay * t) * (np.cos(ringing * t) + decay / ringing * np.sin(ringing * t)))
    assert result.signals["capacitor/voltage"] == pytest.approx(exact, abs=0.005)
    assert result.advice.time_constants_s == pytest.approx([np.sqrt(1e-3 * 1e-6)], rel=1e-3)
    assert result.advice.largest_stable_step_s == pytest.approx(20 * 1e-6)  # RC


def hanging(damping, limit=10.0):
    model = Model()
    mass = Inertia(model, "mass", 2, speed_limit=10, position_limit=limit)
    mass.apply(weight(2) + spring(200, mass.position) + damper(damping, mass.speed))
    return model


def test_a_hanging_mass_settles_at_its_weight_over_the_stiffness():
    assert simulate(hanging(20), 1e-3, 5).signals["mass/position"][-1] == pytest.approx(-2 * 9.81 / 200, rel=1e-5)


def dropped():
    model = Model()
    ball = Inertia(model, "ball", 1, speed_limit=20, position_limit=2, position=1)
    ball.apply(weight(1) + model.output("force", "N", contact(1e5, 100, ball.position, ball.speed)))
    return model


def test_a_contact_only_pushes_and_ends_up_bearing_the_weight():
    signals = simulate(dropped(), 1e-5, 4).signals
    assert signals["force"].min() == 0
    assert signals["time"][np.argmax(signals["force"] > 0)] == pytest.approx(np.sqrt(2 / 9.81), abs=3e-4)
    assert signals["force"][-1] == pytest.approx(9.81, rel=1e-3)


@pytest.mark.parametrize(
    ("model", "step_s", "message"),
    [
        (hanging(20), 0.11, "0.11 s is unstable.*0.001 s is recommended, and up to 0.1 s is stable"),
        (hanging(0), 0.001, "unstable"),  # it would grow by 28 % in the run
        (dropped(), 0.002, "unstable"),  # only once it lands
        (hanging(20, limit=0.1), 0.001, "mass/position leaves its range of ±0.1 m after 0.2"),
        (hanging(20), 1e-9, "50,000,000 steps"),
        (Model(), 0.001, "Nothing in the model changes"),
    ],
)
def test_what_cannot_work_is_refused(model, step_s, message):
    with pytest.raises(InputError, match=message):
        simulate(model, step_s, 5)


def test_a_model_that_is_too_large_or_may_divide_by_zero_is_refused():
    model = Model()
    x = model.state("x", "", 1)
    with pytest.raises(InputError, match="divisor"):
        x / x
    model.drive(x, sum(x.sin(phase) for phase in range(100)))
    with pytest.raises(InputError, match="a board holds 128"):
        simulate(model, 0.001, 1)
