"""Writes the C and MicroPython views of shared/schema.toml."""

import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
NOTICE = "Generated from shared/schema.toml by tools/generate.py."
C_TYPES = {"int": "int32_t", "q16": "mr_q16", "coef": "mr_coef"}


def c_enum(members: Iterable[tuple[str, int]]) -> str:
    return "enum {\n" + "".join(f"  MR_{name.upper()} = {value},\n" for name, value in members) + "};\n"


def c_struct(name: str, fields: dict[str, list[str]]) -> str:
    lines = [f"  {C_TYPES[kind]} {field};" + (f"  // {unit}" if unit else "") for field, (kind, unit) in fields.items()]
    return "typedef struct {\n" + "\n".join(lines) + f"\n}} mr_{name};\n"


def c_header(schema: dict[str, Any]) -> str:
    messages = schema["messages"]
    parts = [f'// {NOTICE}\n#pragma once\n#include "fixed.h"\n']
    parts.append(c_enum([("protocol", schema["protocol"]), ("tick_us", schema["tick_us"])]))
    for kind, names in {**schema["enums"], "fault": schema["faults"]}.items():
        parts.append(c_enum((f"{kind}_{name}", code) for code, name in enumerate(names)))
    parts.append(c_enum((f"msg_{name}", message["id"]) for name, message in messages.items()))
    parts += [c_struct(name, message["fields"]) for name, message in messages.items() if message["fields"]]
    parts += [c_struct(f"{role}_io", {word: ["int", ""] for word in words}) for role, words in schema["io"].items()]
    return "\n".join(parts)


def firmware_layout(schema: dict[str, Any]) -> str:
    parts = [f"# {NOTICE}\nTICK_US = {schema['tick_us']}\n"]
    for role, words in schema["io"].items():
        names = [*words, "words"]
        parts.append("".join(f"{role}_{word} = {index}\n".upper() for index, word in enumerate(names)))
    return "\n".join(parts)


def generated_files() -> dict[Path, str]:
    schema = tomllib.loads((ROOT / "shared/schema.toml").read_text(encoding="utf-8"))
    return {ROOT / "shared/schema.h": c_header(schema), ROOT / "firmware/layout.py": firmware_layout(schema)}


if __name__ == "__main__":
    for path, text in generated_files().items():
        path.write_text(text, encoding="utf-8")
