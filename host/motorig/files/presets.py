"""Settings that start from a built-in file, and change only what the user names."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any


@cache
def _tables(preset: Path) -> dict[str, Any]:
    return {key: value for key, value in tomllib.loads(preset.read_text(encoding="utf-8")).items() if key != "format"}


def _laid_over(under: Any, over: Any) -> Any:
    if not (isinstance(under, dict) and isinstance(over, dict)):
        return over
    return {**under, **{key: _laid_over(under.get(key), value) for key, value in over.items()}}


def over_preset(preset: Path, given: Any) -> Any:
    """For a model's "before" validator. Tables are merged key by key, at every depth."""
    return _laid_over(_tables(preset), given)
