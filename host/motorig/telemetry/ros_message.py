"""A row of signals as one nested ROS 2 message, which Foxglove and PlotJuggler read.

Every leaf is a float64, so the CDR encoding is four fixed bytes and then the numbers, in the tree's order.
"""

from collections.abc import Iterable
from typing import Any

TYPE_NAME = "motorig/msg/Signals"
CDR_LITTLE_ENDIAN = b"\x00\x01\x00\x00"


def _tree(names: Iterable[str]) -> dict[str, Any]:
    root: dict[str, Any] = {}
    for name in names:
        *groups, leaf = name.split("/")
        node = root
        for group in groups:
            node = node.setdefault(group, {})
            if isinstance(node, str):
                raise ValueError(f"the signal '{name}' lies inside the signal '{node}'")
        if node.setdefault(leaf, name) != name:
            raise ValueError(f"'{name}' is both a signal and a group of signals")
    return root


def _leaves(node: dict[str, Any]) -> list[str]:
    return [name for child in node.values() for name in ([child] if isinstance(child, str) else _leaves(child))]


def in_message_order(names: Iterable[str]) -> list[str]:
    return _leaves(_tree(names))


def message_definition(names: Iterable[str]) -> str:
    inner_types: list[str] = []

    def fields(node: dict[str, Any], type_prefix: str) -> str:
        lines = []
        for field, child in node.items():
            type_name = "float64"
            if isinstance(child, dict):
                type_name = type_prefix + field.title().replace("_", "")
                inner_types.append(f"{'=' * 80}\nMSG: {type_name}\n{fields(child, type_name)}")
            lines.append(f"{type_name} {field}\n")
        return "".join(lines)

    return fields(_tree(names), "motorig/") + "".join(inner_types)
