"""Starts Qt, and runs the window until it is closed."""

import os
import signal
import sys
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from motorig.errors import InputError
from motorig.processes import watch_parent
from motorig.scope.sources import Source
from motorig.scope.window import ScopeWindow


def start_qt() -> QApplication:
    displays = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    if sys.platform == "linux" and not any(map(os.environ.get, displays)):  # Qt itself would abort
        raise InputError("The scope needs a display, and there is none. Use `motorig topics`, or --screenshot.")
    running = QApplication.instance()
    return running if isinstance(running, QApplication) else QApplication(["motorig"])


def run_scope(
    source: Source, layout: str, overlay: Path | None, seconds: float | None, screenshot: Path | None, attached: bool
) -> None:
    """When `attached`, it closes as soon as standard input does."""
    if screenshot:
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    application = start_qt()
    window = ScopeWindow(source, layout, overlay)
    window.show()
    signal.signal(signal.SIGINT, lambda *_: application.quit())
    if seconds or screenshot:
        QTimer.singleShot(round(1000 * (seconds or 0.5)), application.quit)
    if attached:
        parent = watch_parent()
        window.timer.timeout.connect(lambda: parent.is_alive() or application.quit())
    application.exec()
    if screenshot:
        window.refresh()
        if not window.grab().save(str(screenshot)):
            raise InputError("cannot be written as a picture. End its name in .png.", screenshot)
