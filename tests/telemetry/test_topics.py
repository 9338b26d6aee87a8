def test_topics_lists_and_echoes_a_running_ride(background, motorig, free_port):
    bus = f"tcp://127.0.0.1:{free_port()}"
    background("ride", "--seconds", 600, "--boards", "none", "--start-speed", 15, MOTORIG_BUS=bus)
    listed = motorig("topics", "vehicle/speed", "rider/starter", "--bus", bus, "--wait", 120, "--json").json
    assert listed["signals"]["vehicle/speed"]["unit"] == "m/s"
    assert listed["signals"]["vehicle/speed"]["changes_hz"] > listed["signals"]["rider/starter"]["changes_hz"] == 0
    assert listed["bytes_per_s"] > listed["signals"]["time"]["bytes_per_s"] == 8 * listed["rate_hz"]
    assert listed["delay"]["p99_ms"] >= listed["delay"]["p50_ms"] > 0

    header, *rows = motorig(
        "topics", "vehicle/speed", "--echo", "--rate", 500, "--seconds", 1, "--bus", bus
    ).stdout.split()
    assert header == "time,vehicle/speed"
    assert {round(float(row.split(",")[0]) * 1000) % 2 for row in rows} == {0}


def test_topics_says_when_there_is_no_ride(motorig, free_port):
    assert "No ride" in motorig("topics", "--bus", f"tcp://127.0.0.1:{free_port()}", "--wait", 0.1, status=1).stderr
    assert "not the address" in motorig("topics", "--bus", "nonsense", status=2).stderr
