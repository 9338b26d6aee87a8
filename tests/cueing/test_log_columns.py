import pytest

from motorig.cueing.logs.reading import read_log
from motorig.errors import InputError


def table(*rows, step=1):
    return "".join(",".join(map(str, row[::step])) + "\n" for row in rows)


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize(
    "header",
    [
        [("time", "speed", "bearing", "speed"), ("s", "m/s", "deg", "m/s"), ("", "100: gps", "100: gps", "200: obd")],
        [("Time (s)", "Speed (m/s) *gps", "Bearing (deg)", "Speed (m/s) *obd")],
    ],
)
def test_the_satellites_speed_is_used_in_any_order_of_columns(write, header, step):
    log = read_log(write("lap.csv", table(*header, *((row / 10, 30, 90, 18) for row in range(20)), step=step)))
    assert log["speed"] == pytest.approx(30)
    assert not any("several" in note for note in log.notes)


def test_a_choice_between_like_columns_is_told(write):
    rows = [("time", "speed", "bearing", "speed"), *((row / 10, 30, 90, 18) for row in range(20))]
    assert "It has several columns called 'speed', so column 2 is used." in read_log(write("a.csv", table(*rows))).notes


def test_one_empty_axis_does_not_drop_the_other_two(write):
    rows = [("time", "fx", "fy", "fz", "p", "q", "r"), *((row / 10, 0, 0, 9.81, 0.1, 0, "") for row in range(20))]
    with pytest.raises(InputError, match="line 1: 'r' has no values"):
        read_log(write("a.csv", table(*rows)))


def test_a_dash_in_the_row_of_units_is_no_unit(write):
    rows = [("time", "fx", "fy", "fz"), ("-", "g", "g", "g"), *((row / 10, 0.5, 0, 1) for row in range(20))]
    assert read_log(write("a.csv", table(*rows)))["specific_force"][0] == pytest.approx([4.905, 0, 9.81])
