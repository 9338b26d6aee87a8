"""Builds the C extensions, and ships shared/ and firmware/ inside the package."""

import shutil
from pathlib import Path

from setuptools import setup
from setuptools.command.build_py import build_py


class BuildWithSources(build_py):  # type: ignore[misc]
    """Firmware is built on the user's machine, so an installed motorig needs its sources."""

    def run(self) -> None:
        super().run()
        if self.editable_mode:
            return
        for folder in ("shared", "firmware"):
            target = Path(self.build_lib, "motorig", "_sources", folder)
            shutil.rmtree(target, ignore_errors=True)
            shutil.copytree(folder, target, ignore=shutil.ignore_patterns("__pycache__"))


setup(
    cffi_modules=[f"tools/extensions.py:{name}" for name in ("core", "physics", "plants")],
    cmdclass={"build_py": BuildWithSources},
)
