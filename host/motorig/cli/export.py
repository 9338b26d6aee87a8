"""`motorig export`."""

from pathlib import Path
from typing import Annotated

import typer

from motorig.cli.common import AsJson, Overwrite, report


def register(app: typer.Typer) -> None:
    app.command()(export)


def export(
    recording: Annotated[Path, typer.Argument(help="An .mcap file from a ride.")],
    table: Annotated[Path, typer.Argument(help="The .csv file to write.")],
    overwrite: Overwrite = False,
    as_json: AsJson = False,
) -> None:
    """Write a recording as a table: time, a column for each signal, and a row for each tick."""
    from motorig.telemetry.export import export

    rows = export(recording, table, overwrite)
    report({"rows": rows}, f"Wrote {rows} rows to {table}", as_json)
