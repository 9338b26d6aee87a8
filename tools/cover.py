"""Checks that the tests take every line and every branch of the guard and the framing. Needs GCC."""

import shutil
import subprocess
import sys

from guard_build import BUILD, GUARDED, SHARED, build

FOLDER = BUILD / "coverage"
TEST = "import sys, pathlib, guard_build; sys.exit(guard_build.run_tests(pathlib.Path(sys.argv[1])))"


def main() -> int:
    shutil.rmtree(FOLDER, ignore_errors=True)
    library = build(FOLDER, GUARDED, "--coverage")
    # in a process of its own, since the counts are written when it ends
    subprocess.run([sys.executable, "-c", TEST, library], cwd=SHARED.with_name("tools"), check=True)
    only = [f"--filter={path}" for path in GUARDED]
    demands = ["--fail-under-line=100", "--fail-under-branch=100", "--txt-metric=branch", "--print-summary", "--txt"]
    return subprocess.run([sys.executable, "-m", "gcovr", FOLDER, f"--root={SHARED}", *only, *demands]).returncode


if __name__ == "__main__":
    sys.exit(main())
