"""`motorig replay`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from motorig.cli.common import AsJson, Overwrite, report
from motorig.cli.ride import describe_ride


def register(app: typer.Typer) -> None:
    app.command()(replay)


def replay(
    recording: Annotated[Path, Argument(help="An .mcap file from a ride.")],
    out: Annotated[Path | None, Option(help="Record the replay here.")] = None,
    overwrite: Overwrite = False,
    as_json: AsJson = False,
) -> None:
    """Compute a ride again from its recorded inputs, and check that it comes out the same."""
    from motorig.ride.replay import replay

    result = replay(recording, out, overwrite)
    lines = [describe_ride(result)]
    if result["gap"]:
        lines.append("Stopped at the first gap: no rows between {:.3f} s and {:.3f} s.".format(*result["gap"]))
    elif not result["complete"]:
        lines.append(f"The recording is incomplete, and ends at {result['seconds']:.3f} s.")
    if result["identical"]:
        lines.append("The replay equals the recording, bit for bit.")
    else:
        lines.append(
            "From {time:.3f} s the replay differs: {signal} is {replayed!r}, and was {recorded!r}. Was it recorded "
            "with other versions, or on another kind of computer?".format(**result["difference"])
        )
    report(result, "\n".join(lines), as_json, failed=bool(result["faults"]) or not result["identical"])
