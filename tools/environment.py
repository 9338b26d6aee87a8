"""Keeps .venv/ installed and current, with nothing but Python and a C compiler to start from."""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = PROGRAMS / ("python.exe" if os.name == "nt" else "python")


def c_files(*suffixes: str) -> list[Path]:
    folders = ("shared", "firmware", "host", "hil")
    return sorted(path for folder in folders for suffix in suffixes for path in (ROOT / folder).rglob(f"*{suffix}"))


def activated() -> dict[str, str]:
    return {**os.environ, "PATH": f"{PROGRAMS}{os.pathsep}{os.environ['PATH']}", "VIRTUAL_ENV": str(VENV)}


def pip_install(*arguments: str | Path) -> None:
    # the installer's chatter goes to standard error, because standard output may have to be JSON
    if subprocess.run([PYTHON, "-m", "pip", "install", "--quiet", *arguments], cwd=ROOT, stdout=sys.stderr).returncode:
        sys.exit("Installing failed; pip's message is above. motorig needs a C compiler and Python's headers.")


def install(extras: str) -> None:
    """Install the checkout in place, again whenever its C or its dependencies have changed."""
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"motorig needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    inputs = [ROOT / "pyproject.toml", ROOT / "setup.py", ROOT / "tools/extensions.py", *c_files(".c", ".h")]
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in inputs)).hexdigest()
    stamp = VENV / f"installed-{extras or 'base'}"
    if stamp.exists() and stamp.read_text() == digest:
        return
    print(f"Installing motorig into {VENV}", file=sys.stderr)
    if not PYTHON.exists():
        venv.create(VENV, with_pip=True)
    pip_install("--editable", f".[{extras}]" if extras else ".")
    stamp.write_text(digest)
