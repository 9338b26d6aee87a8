import math

import numpy as np
import pandas as pd
import pytest

from motorig.errors import InputError
from motorig.files.changes import with_changes
from motorig.lab import chassis, tracked
from motorig.lab.experiment import Setup


def test_after_the_papers_drop_the_normal_forces_carry_the_weight(motorig, tmp_path):
    summary = motorig("lab", "chassis", "--out", "drop.csv", "--json").json
    table = pd.read_csv(tmp_path / "drop.csv")
    support = table.filter(like="chassis/normal_force/").sum(axis=1)
    assert table["time"].iloc[-1] == 3
    assert support[table["time"] > 2.5].to_numpy() == pytest.approx(339 * 9.81 * math.cos(math.radians(15)), rel=0.03)
    # the uphill wheels land first, 2.5 m behind the centre
    fall = 2.4 - 2.5 * math.tan(math.radians(15)) - 0.2 * (1 / math.cos(math.radians(15)) - 1)
    assert summary["landed_s"] == pytest.approx(math.sqrt(2 * fall / 9.81), abs=0.002)
    assert table["vehicle/steer/angle"].iloc[-1] == pytest.approx(math.radians(45), abs=0.01)
    assert table["chassis/centre_of_mass/y"].iloc[-1] > 2
    page = (tmp_path / "drop.html").read_text(encoding="utf-8")
    assert all(f"figure {number}" in page for number in (11, 12, 13, 14))


def test_a_file_overrides_the_drop(motorig, write):
    settings = write("drop.toml", "slope_deg = 0\nsteer_deg = 0\nheight = 0.1\n[chassis.body]\nmass = 140\n")
    summary = motorig("lab", "chassis", "--settings", settings, "--json").json
    assert summary["normal_force_n"] == pytest.approx(200 * 9.81, rel=0.002)


def test_the_hill_is_run_and_plotted(motorig, tmp_path):
    summary = motorig("lab", "tracked", "--out", "hill.csv", "--json").json
    assert (summary["touched"], summary["regained_path"], summary["faults"]) == (False, True, [])
    table = pd.read_csv(tmp_path / "hill.csv")
    assert table["robot/clearance"].min() == pytest.approx(summary["clearance_m"])
    assert 1 < summary["clearance_m"] < 1.5
    assert table["vehicle/position/roll"][1000] == pytest.approx(math.radians(12), abs=0.01)
    assert np.trapezoid(table["robot/power"], table["time"]) == pytest.approx(summary["energy_j"], rel=1e-3)
    page = (tmp_path / "hill.html").read_text(encoding="utf-8").lower()
    assert all(f"figure {number}" in page for number in range(11, 17))


@pytest.mark.parametrize(
    ("vehicle", "friction", "stability"),
    [("tracked", "moderate", False), ("skid", "high", False), ("skid", "moderate", True)],
)
def test_the_papers_other_cases_pass_the_obstacle(vehicle, friction, stability):
    parameters = tracked.Parameters(stability=stability)
    summary = tracked.drive(parameters, tracked.hill_of(parameters.hill), vehicle, friction).summary()
    assert (summary["touched"], summary["regained_path"], summary["faults"]) == (False, True, [])


def test_a_blocked_robot_fails_the_experiment_and_says_why(motorig):
    result = motorig(
        "lab",
        "tracked",
        "--set",
        "vehicle=skid",
        "--set",
        "skid.guidance.longest_detour=2",
        "--set",
        "seconds=9",
        status=1,
    )
    assert "no way back to its path" in result.stdout


@pytest.mark.parametrize(
    ("experiment", "key", "value", "words"),
    [
        (chassis, "height", 0.3, "buries the uphill wheels"),
        (chassis, "chassis.friction.kinetic", 0.9, "kinetic = 0.9 is above static"),
        (chassis, "chassis.struts.rear_stiffness", 100, "Raise struts.rear_stiffness"),
        (chassis, "chassis.contact.exponent", 0, r"\[chassis.contact\] exponent = 0"),
        (tracked, "vehicle", "tank", "'tracked' or 'skid'"),
        (tracked, "tracked.soil", "dry sands", "Did you mean 'dry_sand'"),
        (tracked, "tracked.soil.n", 1, "needs a value for 'kc'"),
        (tracked, "tracked.front_tracks.angle_deg", 120, "angle_deg = 120"),
        (tracked, "tracked.front_tracks.idler_radius", 0.085, "above front_tracks.sprocket_radius"),
        (tracked, "skid.guidance.detour_distance", 1, "above edge_distance"),
        (tracked, "skid.guidance.edge_distance", 0.5, "Raise edge_distance"),
        (tracked, "skid.guidance.cruise_speed", 5, "above control.top_speed"),
        (tracked, "skid.friction.dynamic_speed", 0.005, "above static_speed"),
        (tracked, "hill.rocks.0.distance", 1, "of the start"),
    ],
)
def test_parameters_out_of_range_are_refused_by_name(experiment, key, value, words):
    with pytest.raises(InputError, match=words):
        with_changes(experiment.Parameters(), {key: value}, "--set")


@pytest.mark.parametrize("experiment", [chassis, tracked])
def test_boards_are_refused_rather_than_ignored(experiment):
    with pytest.raises(InputError, match="Leave out --boards"):
        experiment.run(experiment.Parameters(), Setup(boards="micropython"))
