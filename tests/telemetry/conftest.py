import numpy as np
import pytest

from motorig.telemetry.recorder import Recorder
from motorig.telemetry.stream import new_header


@pytest.fixture
def record(tmp_path):
    """Records `seconds` of three known signals, less the ticks in `missing`, and returns the path and the rows."""

    def write(seconds=2.0, missing=(), name="made.mcap", signal="a/ramp"):
        times = np.delete(np.arange(1, round(seconds * 1000) + 1), missing) / 1000
        rows = np.column_stack([times, np.sin(times), 3 * times, np.random.default_rng(1).normal(size=len(times))])
        recorder = Recorder(tmp_path / name)
        recorder.begin({**new_header(0.001), "signals": {"time": "s", "a/sine": "m", signal: "N m", "noise": ""}})
        for start in range(0, len(rows), 50):
            recorder.rows(rows[start : start + 50])
        recorder.end({"seconds": seconds})
        return tmp_path / name, rows

    return write
