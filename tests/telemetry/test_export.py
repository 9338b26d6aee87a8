import numpy as np
import pandas as pd
import pytest
from scipy.io import loadmat

from motorig import InputError
from motorig.telemetry.export import export
from motorig.telemetry.tables import MatTable

READERS = {
    ".csv": lambda path: np.genfromtxt(path, delimiter=",", skip_header=1),
    ".parquet": lambda path: pd.read_parquet(path).to_numpy(),
    ".mat": lambda path: np.hstack([loadmat(path)[name] for name in ("time", "a_sine", "a_ramp", "noise")]),
}


@pytest.mark.parametrize("suffix", READERS)
def test_outside_readers_get_every_bit_and_a_gap_as_empty_rows(record, tmp_path, monkeypatch, suffix):
    monkeypatch.setattr(MatTable, "BLOCK_ROWS", 300)
    path, rows = record(missing=range(500, 600))
    assert export(path, tmp_path / f"out{suffix}")["gaps"] == [(0.5, 0.601)]
    table = READERS[suffix](tmp_path / f"out{suffix}")
    assert np.array_equal(table[:, 0], np.arange(1, 2001) / 1000)
    assert np.isnan(table[500:600, 1:]).all()
    assert np.array_equal(np.delete(table, range(500, 600), axis=0), rows)


def test_signals_and_rate_are_chosen(record, motorig, tmp_path):
    motorig("export", record()[0], "out.csv", "--signals", "a", "--rate", 50)
    table = pd.read_csv(tmp_path / "out.csv")
    assert list(table) == ["time", "a/sine", "a/ramp"]
    assert np.allclose(table["time"], np.arange(1, 101) / 50)


def test_a_name_that_looks_like_a_formula_stays_text(record, tmp_path):
    export(record(0.1, signal="=cmd()")[0], tmp_path / "out.csv")
    assert "'=cmd()" in pd.read_csv(tmp_path / "out.csv")


@pytest.mark.parametrize(
    ("target", "options", "message"),
    [
        ("out.xlsx", {}, "must end in"),
        ("out.csv", {"signals": ["a/sin"]}, "Did you mean 'a/sine'"),
        ("out.csv", {"rate": 5000}, "at most 1000"),
    ],
)
def test_a_refused_export_leaves_no_file(record, tmp_path, target, options, message):
    with pytest.raises(InputError, match=message):
        export(record(0.1)[0], tmp_path / target, **options)
    assert not (tmp_path / target).exists()
