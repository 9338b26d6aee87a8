"""`motorig emulate`."""

import json
import signal
import threading
from contextlib import ExitStack, closing
from typing import Annotated

import typer
from typer import Option

from motorig.cli.common import BenchFile
from motorig.errors import InputError, suggestion

KINDS = ("sim", "micropython")


def register(app: typer.Typer) -> None:
    app.command()(emulate)


def emulate(
    boards: Annotated[str, Option(help="sim or micropython. Only the latter can be flashed.")] = "micropython",
    bench: BenchFile = None,
    seconds: Annotated[float | None, Option(min=0, max=1e6, help="End after this long. By default at Ctrl-C.")] = None,
) -> None:
    """Serve emulated boards on ptys, to be named as real ports. Prints their ports as one JSON object."""
    from motorig.boards.emulated import emulate_board
    from motorig.ride.bench import load_bench
    from motorig.signals import Signals

    if boards not in KINDS:
        raise InputError(f"--boards cannot be '{boards}'. {suggestion(boards, KINDS)}")
    ended, ports = threading.Event(), {}
    for ending in (signal.SIGINT, signal.SIGTERM):
        signal.signal(ending, lambda *_: ended.set())
    with ExitStack() as opened:
        for settings in load_bench(bench).boards:
            if settings.kind != "absent":
                board = opened.enter_context(closing(emulate_board(boards, settings, Signals())))
                ports[settings.role] = opened.enter_context(closing(board.serve())).port_name
        typer.echo(json.dumps(ports))
        ended.wait(seconds)
