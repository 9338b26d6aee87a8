"""`motorig topics`."""

from typing import Annotated

import typer
from typer import Argument, Option

from motorig.cli.common import AsJson, Bus, report


def register(app: typer.Typer) -> None:
    app.command()(topics)


def topics(
    signals: Annotated[list[str] | None, Argument(help="Names, groups or patterns with *. By default, all.")] = None,
    echo: Annotated[bool, Option("--echo", help="Print their values as CSV, until Ctrl-C or the ride's end.")] = False,
    rate: Annotated[float, Option(min=0.01, max=1000, help="Rows a second, with --echo.")] = 10.0,
    seconds: Annotated[float | None, Option(min=0.01, help="How long to listen. By default 1 s for a list.")] = None,
    wait: Annotated[float, Option(min=0, help="Seconds to wait for a ride.")] = 5.0,
    bus: Bus = None,
    as_json: AsJson = False,
) -> None:
    """List a running ride's signals, with their rate, bandwidth and delay, or echo them."""
    from motorig.telemetry.topics import Watcher, describe_topics

    watcher = Watcher(signals or ["*"], (lambda line: typer.echo(line, err=as_json)) if echo else None, rate)
    result = watcher.watch(bus, seconds or (float("inf") if echo else 1.0), wait)
    if as_json or not echo:
        report(result, describe_topics(result), as_json)
