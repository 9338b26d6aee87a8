"""The `motorig` command.

Each module here with a `register(app)` adds its commands, as does each entry point in `motorig.commands`.
They import what is heavy inside their functions, so that `--help` is quick.
"""

import importlib
import pkgutil
import sys
from collections.abc import Sequence
from importlib.metadata import version
from typing import Annotated

import typer

from motorig.errors import MotorigError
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


def main(arguments: Sequence[str] | None = None) -> None:
    try:
        build_app()(arguments, prog_name="motorig")
    except MotorigError as error:
        print(error, file=sys.stderr)
        sys.exit(error.exit_status)
