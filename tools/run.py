"""Runs `motorig` from a fresh checkout: python3 tools/run.py ride"""

import signal
import subprocess
import sys

from environment import PYTHON, activated, install


def main(arguments: list[str]) -> int:
    is_plain_ride = arguments[:1] == ["ride"] and not any(
        word in argument for argument in arguments for word in ("micropython", "--view", "--scope")
    )
    install("" if is_plain_ride else "all")
    process = subprocess.Popen([PYTHON, "-m", "motorig", *arguments], env=activated())
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches motorig too, which needs time to park
    signal.signal(signal.SIGTERM, lambda *_: process.terminate())
    return process.wait()


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
