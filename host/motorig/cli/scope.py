"""`motorig scope`."""

from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from motorig.cli.common import BenchFile, Bus, Overwrite


def register(app: typer.Typer) -> None:
    app.command()(scope)


def scope(
    recording: Annotated[Path | None, Argument(help="An .mcap file. Without one, it waits for a ride.")] = None,
    layout: Annotated[str | None, Option(help="bike, handlebar, cueing, or one that you saved.")] = None,
    overlay: Annotated[Path | None, Option(help="A second recording, drawn dotted.")] = None,
    bus: Bus = None,
    board: Annotated[bool, Option("--board", help="Attach to the bench's handlebar board alone.")] = False,
    bench: BenchFile = None,
    arm: Annotated[bool, Option("--arm", help="Let a real handlebar move, once it is armed at its switch.")] = False,
    seconds: Annotated[float | None, Option(min=0.1, max=1e6, help="Close after this long.")] = None,
    screenshot: Annotated[Path | None, Option(help="Save a picture of the window, and close.")] = None,
    overwrite: Overwrite = False,
    until_input_ends: Annotated[bool, Option("--until-input-ends", hidden=True)] = False,
) -> None:
    """Plot signals live or from a recording, and tune the handlebar and the cueing."""
    from motorig.errors import InputError, import_extra
    from motorig.files.output import prepare_output
    from motorig.scope.sources import BoardSource, RecordingSource, RideSource
    from motorig.telemetry.bus import default_address

    run_scope = import_extra("motorig.scope.application", "scope").run_scope
    board = board or arm or bench is not None
    if sum(map(bool, (recording, bus, board))) > 1:
        raise InputError("Attach to one thing: a recording, a --bus, or a --board.")
    if screenshot:
        prepare_output(screenshot, overwrite, [".png", ".jpg"])
    source = (
        RecordingSource(recording)
        if recording
        else BoardSource(bench, arm)
        if board
        else RideSource(bus or default_address())
    )
    with closing(source):
        run_scope(source, layout or ("handlebar" if board else "bike"), overlay, seconds, screenshot, until_input_ends)
