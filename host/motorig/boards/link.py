"""The conversation with one board: handshake, messages out, and its status as signals."""

from collections.abc import Callable, Sequence

import numpy as np

from motorig.boards.framing import Encoder, Parser, in_blocks
from motorig.boards.port import Port
from motorig.boards.schema import MESSAGES, PROTOCOL, ROLES, Message, board_fault
from motorig.errors import RigError
from motorig.faults import FaultError
from motorig.signals import Signals

SILENT_TICKS = 40
PATIENCE_TICKS = 1000
_HELLO = MESSAGES["hello"]

# Lets one tick pass: steps the emulated boards, or sleeps for real ones.
Wait = Callable[[], None]


class BoardLink:
    def __init__(self, role: str, port: Port, signals: Signals) -> None:
        self.role = role
        self.port = port
        self.hello: dict[str, float] = {}
        self.time_us = 0  # the newest board time seen
        self.lost_frames = 0
        self._status = MESSAGES[f"{role}_status"]
        self.words = [0] * len(self._status.kinds)  # the newest status
        self._values = signals.declare(self._status.signal_prefix, self._status.signal_units)
        self._health = signals.declare(role, {"board_time": "s", "link/lost": ""})
        self._encoder, self._parser = Encoder(), Parser()
        self._sent = 0
        self._received: int | None = None
        self._silent_ticks = 0

    def send(self, message: Message, words: Sequence[int] = ()) -> None:
        self._sent = (self._sent + 1) & 0xFFFF
        try:
            self.port.write(in_blocks(self._encoder.encode(message.id, self._sent, self.time_us, words)))
        except OSError as error:
            raise self._unplugged(error) from None

    def poll(self) -> None:
        """Take in what the board has sent. Call once a tick."""
        try:
            data = self.port.read()
        except OSError as error:
            raise self._unplugged(error) from None
        self._silent_ticks += 1
        for frame in self._parser.feed(data):
            if self._received is not None:
                self.lost_frames += (frame.sequence - self._received - 1) & 0xFFFF
            self._received, self.time_us = frame.sequence, frame.time_us
            if frame.type == self._status.id:
                self.words[: len(frame.words)] = frame.words[: len(self.words)]
                self._silent_ticks = 0
            elif frame.type == _HELLO.id:
                self.hello = _HELLO.unpack(frame.words)
        np.multiply(self.words, self._status.scales, out=self._values)
        self._health[0], self._health[1] = self.time_us * 1e-6, self.lost_frames

    def check(self) -> None:
        """Raise the board's fault, or its silence."""
        if self._silent_ticks > SILENT_TICKS:
            raise FaultError(self.role, "board_silent", "The board stopped reporting. Check its cable and power.")
        if code := self.words[self._status.index["fault"]]:
            raise board_fault(self.role, code)

    def wait_until(self, done: Callable[[], object], wait: Wait, failure: str) -> None:
        for _ in range(PATIENCE_TICKS):
            wait()
            self.poll()
            if done():
                return
        raise RigError(f"The {self.role} board {failure}")

    def greet(self, wait: Wait) -> None:
        """Make sure that the right board, with the right firmware, is on this port."""

        def ask_and_wait() -> None:
            self.send(MESSAGES["hello_request"])
            for _ in range(10):
                wait()

        self.hello = {}
        self.wait_until(lambda: self.hello, ask_and_wait, "does not answer. Check its cable and its firmware.")
        self.lost_frames = 0
        if self.hello["protocol"] != PROTOCOL:
            raise RigError(
                f"The {self.role} board speaks protocol {self.hello['protocol']}, not {PROTOCOL}. Flash it again."
            )
        if self.hello["role"] != ROLES.index(self.role):
            raise RigError(f"The board on the {self.role} port has another role. Swap the ports in the bench file.")

    def configure(self, wait: Wait, *messages: tuple[Message, Sequence[int]]) -> None:
        for message, words in messages:
            self.send(message, words)
        self.greet(wait)
        if not self.hello["configured"]:
            raise RigError(f"The {self.role} board did not take its settings. Check its cable, then try again.")

    def _unplugged(self, error: OSError) -> FaultError:
        return FaultError(self.role, "board_unplugged", f"Its port failed ({error}). Check the USB cable.")
