"""Checks on where results go, made before the work starts."""

import itertools
import os
from pathlib import Path

from motorig.errors import InputError


def prepare_output(path: Path, overwrite: bool = False) -> Path:
    """Make sure that `path` can be written and that nothing is lost by it."""
    if path.is_dir():
        raise InputError("is a folder. Name a file.", path)
    if path.exists() and not overwrite:
        raise InputError("already exists. Choose another name, or pass --overwrite to replace it.", path)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"its folder cannot be made: {error.strerror}. Choose another place.", path) from None
    if not os.access(path if path.exists() else path.parent, os.W_OK):
        raise InputError("may not be written. Choose another place.", path)
    return path


def unused_name(path: Path) -> Path:
    """`path`, or else the first of name-2, name-3, ... that does not exist."""
    copies = (path.with_stem(f"{path.stem}-{copy}") for copy in itertools.count(2))
    return next(name for name in itertools.chain([path], copies) if not name.exists())


def replace_text(path: Path, text: str) -> None:
    """The file holds the old text or the new, whenever the power fails."""
    partial = path.with_name(f".{path.name}.partial")
    try:
        partial.write_text(text, encoding="utf-8")
        partial.replace(path)
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror}. Choose another place.", path) from None
