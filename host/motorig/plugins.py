"""Things that other packages, and our own bench, register through entry points."""

from importlib.metadata import entry_points
from typing import Any

from motorig.errors import InputError, suggestion


def plugin_names(group: str) -> list[str]:
    return sorted(entry_points(group=f"motorig.{group}").names)


def load_plugin(group: str, name: str) -> Any:
    found = entry_points(group=f"motorig.{group}")
    if name not in found.names:
        raise InputError(f"No '{name}' is installed in motorig.{group}. {suggestion(name, found.names)}")
    return found[name].load()
