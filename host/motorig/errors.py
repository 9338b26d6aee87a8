"""The two ways in which a command fails without a traceback."""

import difflib
import importlib
from collections.abc import Iterable
from pathlib import Path
from types import ModuleType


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


def suggestion(unknown: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest name, or else all of them."""
    names = sorted(known)
    nearest = difflib.get_close_matches(unknown.lower(), names, n=1)
    if not names:
        return "There are none."
    return f"Did you mean '{nearest[0]}'?" if nearest else f"Choose from: {', '.join(names)}."


def import_extra(module: str, extra: str) -> ModuleType:
    """Import an optional library, or say how to install it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise InputError(
            f"This needs the '{extra}' extra ({error}). In motorig's folder, run: pip install \".[{extra}]\""
        ) from None
