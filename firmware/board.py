"""What both boards do: tick from a hard timer, and move the link's bytes in between."""

import os
import select
import sys
from array import array
from time import ticks_us

import machine
import micropython

import motorig_core as core
from layout import TICK_US

# Reading USB blocks until the buffer is full, and polling byte by byte is too slow, so the host sends whole blocks.
BLOCK_BYTES = 32
SEND_BYTES = 256
_TIME_US, _BOOT_ID = 0, 1  # the same words for every role


class Board:
    def __init__(self, memory_bytes: int, io_words: int) -> None:
        self.memory = bytearray(memory_bytes)
        self.io = array("i", [0] * io_words)
        self.io[_BOOT_ID] = int.from_bytes(os.urandom(3), "little")
        self.error: BaseException | None = None

    def tick(self) -> None:
        """Run one period, with the heap locked."""

    def make_safe(self) -> None:
        """Switch every output off."""

    def _on_timer(self, _timer: machine.Timer) -> None:
        try:
            self.io[_TIME_US] = ticks_us()  # type: ignore[call-overload]  # the stubs hide that it is an int
            self.tick()
        except BaseException as error:  # MicroPython would only stop the timer, and leave the outputs on
            self.make_safe()
            self.error = error

    def run(self) -> None:
        micropython.kbd_intr(-1)  # byte 3 is data
        timer = machine.Timer(-1)
        try:
            timer.init(freq=1_000_000 // TICK_US, callback=self._on_timer, hard=True)
            self._move_bytes()
        finally:
            timer.deinit()
            self.make_safe()
            micropython.kbd_intr(3)

    def _move_bytes(self) -> None:
        """Allocates nothing once it loops, so no collection ever holds up the link."""
        source, sink = sys.stdin.buffer, sys.stdout.buffer
        waiting = select.poll()
        waiting.register(sys.stdin, select.POLLIN)
        block, outgoing = bytearray(BLOCK_BYTES), bytearray(SEND_BYTES)
        while self.error is None:
            count = core.transmit(self.memory, outgoing, SEND_BYTES)
            if count:
                sink.write(outgoing, count)  # type: ignore[call-overload]  # MicroPython's streams take a length
            for _ in waiting.ipoll(0):
                received = source.readinto(block) or 0  # type: ignore[union-attr]
                count += core.receive(self.memory, block, received)
            if not count:
                machine.idle()
        raise self.error
