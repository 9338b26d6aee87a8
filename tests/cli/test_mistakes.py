"""Mistakes that any command can meet."""

import errno
import json
import os
import signal
import subprocess
import sys

import pytest

from motorig import plots
from motorig.cli import main
from motorig.errors import InputError, import_extra, suggestion


@pytest.fixture
def fails(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    (tmp_path / "notes.txt").write_text("keep")

    def run(line):
        with pytest.raises(SystemExit) as ended:
            main([*line.split(), "--json"])
        answer = json.loads(capsys.readouterr().out)
        assert answer["status"] == ended.value.code
        assert [path.read_text() for path in tmp_path.iterdir()] == ["keep"]
        return answer["status"], answer["error"]

    return run


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("ride --fast --track flat --seconds 0.1 --out ride.csv", "ride.csv: must end in .mcap"),
        ("ride --seconds soon", "command line is wrong"),
        ("lab motor --plot notes.txt --overwrite", "notes.txt: must end in .html"),
        ("tune --plot tune.png", "tune.png: must end in .html"),
        ("identify --plot fit.png", "fit.png: must end in .html"),
        ("bike report bandit --out bandit.pdf", "bandit.pdf: must end in .html"),
        ("bike new mine", "mine: must end in .toml"),
        ("cue log.csv --plot cue.png", "cue.png: must end in .html"),
        ("cue log.csv --out .", "must end in"),
        ("track oval --out notes.txt/map.png", "a file has that name"),
        (f"init {'n' * 300}.toml", "Choose another name"),
        ("firmware build --out notes.txt", "Name a folder"),
        ("export gone.mcap out.csv", "gone.mcap: there is no such file"),
        ("doctor --bench .", "is a folder"),
    ],
    ids=lambda text: text[:30],
)
def test_bad_input_is_one_json_object_and_writes_nothing(fails, line, message):
    status, error = fails(line)
    assert status == 2
    assert message in error


def test_a_disk_that_fills_is_explained(fails, monkeypatch):
    def full(path, *_):
        raise OSError(errno.ENOSPC, "No space left on device", str(path))

    monkeypatch.setattr(plots, "figure_html", lambda _: "")
    monkeypatch.setattr(plots, "write_page", full)
    status, error = fails("tune")
    assert status == 1
    assert error.startswith("tune.html: No space left on device.")


def test_an_extra_can_be_installed_without_a_clone():
    with pytest.raises(InputError, match=r'pip install "motorig\[scope\]"'):
        import_extra("no_such_library", "scope")


def test_a_long_list_of_signals_is_offered_by_group():
    names = ["time", *(f"{group}/{number}" for group in ("rig", "vehicle") for number in range(100))]
    assert suggestion("zzz", names) == "Choose from: rig/*, time, vehicle/*."


def test_shown_settings_are_json_when_asked(capsys):
    with pytest.raises(SystemExit):
        main(["lab", "motor", "--set", "voltage=12", "--show-settings", "--json"])
    assert json.loads(capsys.readouterr().out)["voltage"] == 12


def test_a_narrow_code_page_does_not_end_a_command(tmp_path):
    command = [sys.executable, "-m", "motorig", "init", "台.toml"]
    narrow = {**os.environ, "PYTHONIOENCODING": "cp1252"}
    ended = subprocess.run(command, cwd=tmp_path, env=narrow, capture_output=True, check=True)
    assert ended.stdout.startswith(rb"Wrote \u53f0.toml.")
