"""Builds motorig._core with the guard and the framing instrumented, and runs their tests on that build."""

import hashlib
import importlib.util
import os
import subprocess
import sys
import sysconfig
from collections.abc import Sequence
from pathlib import Path

import pytest

from environment import ROOT

BUILD = ROOT / "build/guard"
SHARED, LINK = ROOT / "shared", ROOT / "host/motorig/boards"
GUARDED = [SHARED / f"{name}.c" for name in ("guard", "monitor", "swing", "frame", "link")]
TESTS = [ROOT / f"tests/shared/test_{name}.py" for name in ("guard_rules", "monitor", "link")]
CC = [os.environ.get("CC", "cc"), "-std=c99", "-O0", "-fPIC", f"-I{SHARED}", f"-I{LINK}"]


def _binding() -> Path:
    """cffi's part, which is slow to compile, and the same for every build."""
    headers = b"".join(path.read_bytes() for folder in (SHARED, LINK) for path in sorted(folder.glob("*.h")))
    compiled = BUILD / f"binding-{hashlib.sha256(headers + sys.version.encode()).hexdigest()[:8]}.o"
    if not compiled.exists():
        os.chdir(ROOT)
        from extensions import core

        core.emit_c_code(str(source := compiled.with_suffix(".c")))
        subprocess.run([*CC, f"-I{sysconfig.get_path('include')}", "-c", source, "-o", compiled], check=True)
    return compiled


def build(folder: Path, guarded: Sequence[Path], *flags: str) -> Path:
    """`guarded` are the sources to use for GUARDED."""
    folder.mkdir(parents=True, exist_ok=True)
    others = [path for path in (*SHARED.glob("*.c"), *LINK.glob("*.c")) if path not in GUARDED]
    library = folder / "_core.so"
    subprocess.run([*CC, *flags, "-shared", _binding(), *guarded, *others, "-lm", "-o", library], check=True)
    return library


def run_tests(library: Path, *plugins: object) -> int:
    spec = importlib.util.spec_from_file_location("motorig._core", library)
    assert spec
    sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    return pytest.main(["-q", "--tb=line", "--noconftest", "-p", "no:cacheprovider", *map(str, TESTS)], [*plugins])
