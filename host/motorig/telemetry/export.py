"""A recording as a table: `time`, then a column for each signal, and a row for each tick."""

import csv
from pathlib import Path

from motorig.errors import InputError
from motorig.files.output import prepare_output
from motorig.telemetry.recording import Recording


def export(source: Path, target: Path, overwrite: bool = False) -> int:
    """Returns the number of rows."""
    recording = Recording(source)
    if target.suffix.lower() != ".csv":
        raise InputError("must end in .csv.", target)
    rows = 0
    with prepare_output(target, overwrite).open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(recording.units)
        for batch in recording.batches():
            writer.writerows(batch.tolist())
            rows += len(batch)
    return rows
