"""The two ways in which a command fails without a traceback."""

import difflib
import importlib
import os
import re
from collections.abc import Iterable
from pathlib import Path
from types import ModuleType

MOST_LISTED = 30


class MotorigError(Exception):
    exit_status = 1


class RigError(MotorigError):
    """A device, or the run itself, failed."""


class InputError(MotorigError):
    """The user gave something that cannot be used. Say what was found and how to mend it."""

    exit_status = 2

    def __init__(self, message: str, path: Path | str | None = None, line: int | None = None) -> None:
        place = "" if path is None else f"{path}: " if line is None else f"{path}, line {line}: "
        super().__init__(place + message)


def unreadable(path: Path, error: OSError) -> InputError:
    if isinstance(error, FileNotFoundError):
        return InputError("there is no such file. Check the name and the folder.", path)
    if os.path.isdir(path):  # Windows calls this a lack of permission
        return InputError("is a folder. Name a file.", path)
    return InputError(f"cannot be read: {error.strerror}. Check its name and who may read it.", path)


def suggestion(unknown: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest name, or else all of them."""
    names = sorted(known)
    nearest = difflib.get_close_matches(unknown.lower(), names, n=1)
    if not names:
        return "There are none."
    if not nearest and len(names) > MOST_LISTED:  # hundreds of signals would bury the message
        names = sorted({re.sub("/.*", "/*", name) for name in names})
    return f"Did you mean '{nearest[0]}'?" if nearest else f"Choose from: {', '.join(names)}."


def how_to_install(extra: str) -> str:
    """pip adds an extra to the motorig that it has, whether that came from a clone, a wheel or a URL."""
    return f'In motorig\'s environment, run: pip install "motorig[{extra}]"'


def import_extra(module: str, extra: str) -> ModuleType:
    """Import an optional library, or say how to install it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise InputError(f"This needs the '{extra}' extra ({error}). {how_to_install(extra)}") from None
