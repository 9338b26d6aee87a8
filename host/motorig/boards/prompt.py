"""MicroPython's raw prompt on a board, through mpremote."""

import io
import struct
from collections.abc import Iterator
from contextlib import closing, contextmanager, redirect_stdout
from typing import Any

from motorig.boards.finding import sleep_a_tick
from motorig.boards.link import BoardLink
from motorig.boards.port import SerialPort
from motorig.boards.schema import MESSAGES
from motorig.errors import RigError, import_extra
from motorig.faults import FaultError
from motorig.signals import Signals

# Firmware that has run leaves the watchdog on for good. Run this at least every 8 s.
FEED_WATCHDOG = "import machine; machine.WDT(timeout=8000)"
REPLY_S = 10
LISTENING_TICKS, QUIET_TICKS, PATIENCE_TICKS = 300, 100, 3000
ASKING_EVERY_TICKS = 20


def _stop_firmware(name: str) -> None:
    """It reads Ctrl-C as data, so it has to be asked."""
    with closing(SerialPort(name)) as port:
        link = BoardLink("handlebar", port, Signals())
        if not link.answers(lambda: None, lambda: link.endpoint.heard, sleep_a_tick, LISTENING_TICKS):
            return  # it is at its prompt already
        heard_at, newest = 0, None
        for tick in range(PATIENCE_TICKS):
            if tick % ASKING_EVERY_TICKS == 0 and link.endpoint.received != newest:
                heard_at, newest = tick, link.endpoint.received
                link.send(MESSAGES["leave"])
            if tick - heard_at > QUIET_TICKS:
                return
            sleep_a_tick()
            link.poll()
    raise RigError(f"The firmware on {name} does not stop. Power the board off and on, and try again.")


@contextmanager
def prompt(name: str, failure: str) -> Iterator[Any]:
    """mpremote's transport, with the firmware stopped. If the link fails, `failure` is raised with its {cause}."""
    transports = import_extra("mpremote.transport_serial", "firmware")
    try:
        _stop_firmware(name)
        board = transports.SerialTransport(name, timeout=REPLY_S)
        with closing(board.serial):  # the transport's own `close` raises once the board has restarted
            with redirect_stdout(io.StringIO()):  # on failure mpremote prints whatever it has read
                board.enter_raw_repl(soft_reset=False)
            yield board
    except (transports.TransportError, OSError, struct.error, FaultError) as error:
        raise RigError(failure.replace("{cause}", str(error).strip().rpartition("\n")[2])) from None
