"""Finds MicroPython's unix port, or installs it from conda-forge into the user's cache."""

import asyncio
import os
import platform
import sys
import tempfile
from pathlib import Path

from platformdirs import user_cache_path

from motorig.errors import InputError, RigError, import_extra

VERSION = "1.29"


def micropython_path() -> Path:
    if (sys.platform, platform.machine()) != ("linux", "x86_64"):
        raise InputError(
            "Boards emulated in MicroPython need Linux on x86-64. Use --boards sim, which runs the same C."
        )
    if chosen := os.environ.get("MOTORIG_MICROPYTHON"):
        if not os.access(chosen, os.X_OK):
            raise InputError("MOTORIG_MICROPYTHON names this, but it is not a program. Mend or unset it.", chosen)
        return Path(chosen)
    installed = user_cache_path("motorig", ensure_exists=True) / f"micropython-{VERSION}"
    program = installed / "bin" / "micropython"
    if not program.exists():
        print(f"Installing MicroPython {VERSION} from conda-forge into {installed}", file=sys.stderr)
        with tempfile.TemporaryDirectory(dir=installed.parent) as scratch:
            asyncio.run(_install(Path(scratch, "prefix")))
            if not program.exists():  # another process may have been quicker
                Path(scratch, "prefix").rename(installed)
    return program


async def _install(prefix: Path) -> None:
    rattler = import_extra("rattler", "hil")
    try:
        machine = rattler.VirtualPackage.detect()
        packages = await rattler.solve(["conda-forge"], [f"micropython {VERSION}.*"], virtual_packages=machine)
        await rattler.install(packages, prefix, show_progress=False)
    except Exception as error:  # rattler's errors have no common base
        raise RigError(
            f"Cannot install MicroPython ({error}). Check the network, or set MOTORIG_MICROPYTHON to your own copy."
        ) from None


if __name__ == "__main__":
    print(micropython_path())
