import numpy as np
import pytest

from motorig.vehicles.loading import read_vehicle
from motorig.vehicles.motorcycle.linkage import shock_length

pytestmark = pytest.mark.native


@pytest.fixture(scope="module")
def gsxr():
    return read_vehicle("gsxr1000")[1]


def test_the_linkage_has_the_reference_length_and_leverage(gsxr):
    before, at_rest, after = shock_length(gsxr.shock, np.array([-1e-5, 0, 1e-5]))
    assert at_rest == pytest.approx(0.31352, abs=1e-5)
    assert (before - after) / 2e-5 == pytest.approx(0.30395, abs=1e-5)


@pytest.mark.parametrize("boards", ["none", "sim"])
def test_a_push_to_the_left_leans_and_turns_the_bike_to_the_right(ride_fast, write, boards):
    script = write("push.csv", "time,steer_torque\n0,2\n0.5,2\n0.5,0\n2,0\n")
    _, signals = ride_fast(vehicle="gsxr1000", track="flat", rider=str(script), start_speed=20, boards=boards)
    assert signals["vehicle/steer/angle"][:100].max() > 0
    assert signals["vehicle/position/roll"][1000] > 0.005
    assert signals["vehicle/position/yaw"][-1] < -0.002
    assert signals["vehicle/position/y"][-1] < 0


@pytest.mark.parametrize(("lever", "sign"), [("throttle", 1), ("front_brake", -1), ("rear_brake", -1)])
def test_each_lever_changes_the_speed(ride_fast, write, lever, sign):
    script = write("lever.csv", f"time,{lever}\n0,0.5\n1,0.5\n")
    _, signals = ride_fast(vehicle="gsxr1000", track="flat", rider=str(script), start_speed=20)
    assert signals[f"rider/{lever}"][-1] == pytest.approx(0.5, abs=1e-3)
    assert sign * (signals["vehicle/speed"][-1] - 20) > 1.5
    assert sign * signals["vehicle/specific_force/x"][500:].mean() > 1.5
