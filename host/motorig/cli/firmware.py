"""`motorig firmware build`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from motorig.cli.common import AsJson, Overwrite, report


def register(app: typer.Typer) -> None:
    group = typer.Typer(no_args_is_help=True, rich_markup_mode=None, help="The boards' firmware.")
    group.command()(build)
    app.add_typer(group, name="firmware")


def build(
    board: Annotated[str, Option(help="pico (armv6m), pico2 (armv7emsp) or unix (x64).")] = "pico",
    out: Annotated[Path | None, Option(help="The folder. By default build/firmware/BOARD.")] = None,
    overwrite: Overwrite = False,
    as_json: AsJson = False,
) -> None:
    """Build the firmware into a folder, to look at or to keep. `motorig flash` builds what it needs by itself."""
    from motorig.boards.firmware import write_firmware

    folder = out or Path("build", "firmware", board)
    manifest = write_firmware(board, folder, overwrite)
    report({**manifest, "out": str(folder)}, f"Built firmware {manifest['version']} for {board} in {folder}", as_json)
