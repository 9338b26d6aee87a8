"""How a ride starts the processes that serve it, and how they learn that it has ended, on every system."""

import os
import subprocess
import sys
import threading
from typing import Any


def apart(*, outlives_terminal: bool = False) -> dict[str, Any]:
    """Arguments for `subprocess.Popen`, so that Ctrl-C reaches only the ride, which ends the others once parked."""
    if sys.platform == "win32":
        # Windows ends every process of a console that is closed, so one that must go on needs a console of its own.
        own_console = subprocess.CREATE_NO_WINDOW if outlives_terminal else 0
        return {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP | own_console}
    return {"start_new_session": True}


def take_input() -> int:
    """Moves standard input to a descriptor of its own, and returns that.

    On Windows, loading a library can ask about standard input, and so hang for as long as a thread is reading it.
    """
    own = os.dup(0)
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    return own


def watch_parent() -> threading.Thread:
    """A thread that lives until the parent closes our standard input, or dies."""
    thread = threading.Thread(target=os.read, args=(take_input(), 1), daemon=True)
    thread.start()
    return thread
