"""Writes the C and MicroPython views of shared/schema.toml."""

import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
NOTICE = "Generated from shared/schema.toml by tools/generate.py."
C_TYPES = {"int": "int32_t", "us": "int32_t", "q16": "mr_q16", "coef": "mr_coef"}


def c_enum(members: Iterable[tuple[str, int]]) -> str:
    return "enum {\n" + "".join(f"  MR_{name.upper()} = {value},\n" for name, value in members) + "};\n"


def c_struct(name: str, fields: dict[str, list[str]]) -> str:
    lines = []
    for field, (kind, unit) in fields.items():
        comment = "  // us" if kind == "us" else f"  // {unit}" if unit else ""
        lines.append(f"  {C_TYPES.get(kind, kind)} {field};{comment}")
    return "typedef struct {\n" + "\n".join(lines) + f"\n}} mr_{name};\n"


def c_header(schema: dict[str, Any]) -> str:
    messages = schema["messages"]
    parts = [f'// {NOTICE}\n#pragma once\n#include "fixed.h"\n']
    parts.append(c_enum((name, schema[name]) for name in ("protocol", "tick_us", "calibration_format")))
    for kind, names in {**schema["enums"], "fault": schema["faults"]}.items():
        parts.append(c_enum((f"{kind}_{name}", code) for code, name in enumerate(names)))
    parts.append(c_enum((f"msg_{name}", message["id"]) for name, message in messages.items()))
    parts += [c_struct(name, message["fields"]) for name, message in messages.items() if message["fields"]]
    for role, words in schema["io"].items():
        head = {} if role == "board" else {"board": ["mr_board_io", ""], "pins": [f"mr_{role}_inputs", ""]}
        parts.append(c_struct(f"{role}_io", head | {word: ["int", ""] for word in words}))
    return "\n".join(parts)


def python_constants(prefix: str, names: Iterable[str], first: int = 0) -> str:
    return "".join(f"{prefix}_{name} = {index}\n".upper() for index, name in enumerate(names, first))


def firmware_layout(schema: dict[str, Any]) -> str:
    parts = [f"# {NOTICE}\nTICK_US = {schema['tick_us']}\n"]
    parts.append(python_constants("request", schema["enums"]["request"]))
    common = schema["io"]["board"]
    parts.append(python_constants("board", common))
    for role, outputs in schema["io"].items():
        if role != "board":
            inputs = schema["messages"][f"{role}_inputs"]["fields"]
            parts.append(python_constants(role, [*inputs, *outputs, "words"], len(common)))
    return "\n".join(parts)


def generated_files() -> dict[Path, str]:
    schema = tomllib.loads((ROOT / "shared/schema.toml").read_text(encoding="utf-8"))
    return {ROOT / "shared/schema.h": c_header(schema), ROOT / "firmware/layout.py": firmware_layout(schema)}


if __name__ == "__main__":
    for path, text in generated_files().items():
        path.write_text(text, encoding="utf-8")
