"""The three cffi extensions. Each takes every C file in its folder, and its declarations from the headers."""

import re
import sys
from pathlib import Path

from cffi import FFI

# Fused multiply-adds would make a replay depend on the processor.
FLAGS = [] if sys.platform == "win32" else ["-std=c99", "-O2", "-ffp-contract=off"]


def in_include_order(headers: list[Path]) -> list[Path]:
    ordered: list[Path] = []

    def visit(header: Path) -> None:
        for name in re.findall(r'#include "(.+)"', header.read_text(encoding="utf-8")):
            visit(next(other for other in headers if other.name == Path(name).name))
        if header not in ordered:
            ordered.append(header)

    for header in headers:
        visit(header)
    return ordered


def extension(module: str, folder: str) -> FFI:
    headers = in_include_order(sorted(Path(folder).rglob("*.h")))
    builder = FFI()
    for header in headers:
        text = header.read_text(encoding="utf-8")
        if "static inline" not in text:  # such headers are helpers for the C alone
            builder.cdef(re.sub(r"(?m)^#.*$", "", text))
    builder.set_source(
        module,
        "".join(f'#include "{header.name}"\n' for header in headers),
        sources=[path.as_posix() for path in sorted(Path(folder).rglob("*.c"))],
        include_dirs=sorted({header.parent.as_posix() for header in headers}),
        depends=[header.as_posix() for header in headers],
        extra_compile_args=FLAGS,
    )
    return builder


core = extension("motorig._core", "shared")
physics = extension("motorig._physics", "host/motorig")
plants = extension("motorig_hil._plants", "hil/motorig_hil")
