"""shared/schema.toml as Python objects."""

import tomllib
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from motorig.boards.fixed import ONE, from_coef, to_coef, to_q16
from motorig.faults import FaultError
from motorig.sources import SHARED

_SCHEMA = tomllib.loads((SHARED / "schema.toml").read_text(encoding="utf-8"))
_TO_WORD: dict[str, Callable[[float], int]] = {"int": int, "q16": to_q16, "coef": to_coef}
_FROM_WORD: dict[str, Callable[[int], float]] = {"int": int, "q16": lambda word: word / ONE, "coef": from_coef}


class Message:
    def __init__(self, name: str, declaration: dict[str, Any]) -> None:
        self.name = name
        self.id: int = declaration["id"]
        self.kinds: dict[str, str] = {field: kind for field, (kind, _) in declaration["fields"].items()}
        self.index = {field: index for index, field in enumerate(self.kinds)}
        self.scales = np.array([1 / ONE if kind == "q16" else 1.0 for kind in self.kinds.values()])
        whole = declaration.get("whole_names", [])
        self.signal_prefix: str = declaration.get("signals", name)
        self.signal_units: dict[str, str] = {
            field if field in whole else field.replace("_", "/", 1): unit
            for field, (_, unit) in declaration["fields"].items()
        }

    def pack(self, **values: float) -> list[int]:
        """Words from values in SI units. Fields that are not given are zero."""
        words = [0] * len(self.kinds)
        for field, value in values.items():
            words[self.index[field]] = _TO_WORD[self.kinds[field]](value)
        return words

    def unpack(self, words: Sequence[int]) -> dict[str, float]:
        padded = [*words, *[0] * len(self.kinds)]
        return {field: _FROM_WORD[kind](word) for (field, kind), word in zip(self.kinds.items(), padded, strict=False)}


PROTOCOL: int = _SCHEMA["protocol"]
ROLES: list[str] = _SCHEMA["enums"]["role"]
MODES: list[str] = _SCHEMA["enums"]["mode"]
FAULTS: dict[str, str] = _SCHEMA["faults"]
MESSAGES = {name: Message(name, declaration) for name, declaration in _SCHEMA["messages"].items()}


def board_fault(role: str, code: int) -> FaultError:
    if not 0 <= code < len(FAULTS):
        return FaultError(role, f"fault_{code}", "The firmware is newer than this motorig. Upgrade motorig.")
    return FaultError(role, *list(FAULTS.items())[code])
