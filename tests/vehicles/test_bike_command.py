from pathlib import Path

import pytest

from motorig.vehicles.loading import read_vehicle


def test_modes_gives_the_published_roots(motorig):
    result = motorig("bike", "modes", "gsxr1000", "--speed", 75, "--set", "frame_twist.stiffness=50000", "--json")
    assert result.json["weave"][0] > 0
    assert result.json["weave"][1] == pytest.approx(29.0, rel=0.03)
    assert result.json["capsize"][1] == 0
    assert "grows" in result.stderr


def test_a_turn_to_the_right_takes_a_torque_to_the_left(motorig):
    result = motorig("bike", "turn", "gsxr1000", "--speed", 7.3, "--lean-deg", 30, "--json").json
    assert result["steer"] == pytest.approx(-0.099, abs=0.005)
    assert result["steer_torque"] == pytest.approx(13.0, abs=0.6)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("turn bandit --speed 3 --lean-deg 45", "cannot hold 45° of lean at 3 m/s"),
        ("modes bandit --speed 200", "--speed is 200, but must be 0.5 to 120, in m/s"),
        ("new my.toml --wheelbase 1420", "If it is in mm, write 1.42"),
        ("new my.toml --power-kw 35 --torque 150", "torque = 150 does not fit power_kw"),
    ],
)
def test_what_cannot_be_done_is_explained(motorig, tmp_path, arguments, message):
    assert message in motorig("bike", *arguments.split(), status=2).stderr
    assert not list(tmp_path.iterdir())


def test_tyre_says_how_a_tir_file_was_read(motorig):
    result = motorig("bike", "tyre", Path(__file__).parent / "samples" / "front.tir")
    assert "Version: MF-MCTyre 1.1" in result.stdout
    assert "Ignored keys: VXLOW, PHY1" in result.stdout


def test_a_new_bike_has_its_spec_sheets_figures_and_a_report(motorig, tmp_path):
    sheet = "--mass 165 --rider-mass 90 --front-share 0.48 --wheelbase 1.36 --rake-deg 26 --trail 0.092 --power-kw 32"
    motorig("bike", "new", "my.toml", *sheet.split(), "--ratios", "2.9,1.9,1.4,1.15,1", "--rear-tyre", "140/70 R17")
    bike = read_vehicle(str(tmp_path / "my.toml"))[1]
    assert (bike.mass, bike.wheelbase, bike.trail) == pytest.approx((255, 1.36, 0.092), rel=0.01)
    assert max(rpm * torque / 9549 for rpm, torque in bike.engine.full_throttle) == pytest.approx(32, rel=0.001)
    text = (tmp_path / "my.toml").read_text()
    assert "rake_deg = 26.0  # published" in text
    assert "primary = 1.7  # estimated" in text
    assert "already exists" in motorig("bike", "new", "my.toml", status=2).stderr

    figures = motorig("bike", "report", "my.toml", "--json").json
    assert 0.75 * 32000 < 0.5 * 1.225 * 0.42 * figures["top_speed_m_s"] ** 3 < 32000
    page = (tmp_path / "my.html").read_text()
    assert page.count("<svg") == 6
    assert all(f"<h2>{title}</h2>" in page for title in ("Modes", "Steady turns", "Tyres", "Acceleration", "Braking"))
