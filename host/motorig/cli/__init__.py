"""The `motorig` command.

Each module here with a `register(app)` adds its commands, as does each entry point in `motorig.commands`.
They import what is heavy inside their functions, so that `--help` is quick.
"""

import importlib
import io
import json
import os
import pkgutil
import sys
from collections.abc import Sequence
from importlib.metadata import version
from typing import Annotated, NoReturn

import typer

from motorig.errors import InputError, MotorigError
from motorig.plugins import load_plugin, plugin_names


def _show_version(wanted: bool) -> None:
    if wanted:
        print("motorig", version("motorig"))
        raise typer.Exit


def _options(
    _: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """An open motorcycle riding simulator."""


def build_app() -> typer.Typer:
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
    app.callback()(_options)
    for found in pkgutil.iter_modules(__path__):
        module = importlib.import_module(f"{__name__}.{found.name}")
        if hasattr(module, "register"):
            module.register(app)
    for name in plugin_names("commands"):
        load_plugin("commands", name)(app)
    return app


def _fail(message: str, status: int, as_json: bool) -> NoReturn:
    print(message, file=sys.stderr)
    if as_json:
        print(json.dumps({"error": message, "status": status}))
    sys.exit(status)


def main(arguments: Sequence[str] | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a redirected one on Windows has a narrow code page
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # our matrices are small, and its idle threads spin
    as_json = "--json" in (sys.argv[1:] if arguments is None else arguments)
    try:
        build_app()(arguments, prog_name="motorig")
    except MotorigError as error:
        _fail(str(error), error.exit_status, as_json)
    except OSError as error:  # such as a full disk, which no check beforehand can rule out
        place = f"{error.filename}: " if error.filename else ""
        _fail(f"{place}{error.strerror or error}. The command stopped there; its output may be incomplete.", 1, as_json)
    except SystemExit as ended:
        if as_json and ended.code == InputError.exit_status:  # typer has explained it
            print(json.dumps({"error": "The command line is wrong; see standard error.", "status": ended.code}))
        raise
