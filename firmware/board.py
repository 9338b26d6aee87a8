"""What both boards do: tick from a hard timer, and in between move the link's bytes and keep the calibration."""

import os
import random
import select
import struct
import sys
from array import array
from time import ticks_us

import machine
import micropython

import layout
import motorig_core as core

# Reading USB blocks until the buffer is full, and polling byte by byte is too slow, so the host sends whole blocks.
BLOCK_BYTES = 32
FRAME_BYTES = 252
SEND_BYTES = 512
WATCHDOG_MS = 30
RESTING_WATCHDOG_MS = 8000  # it cannot be stopped, and writing to flash holds up the tick
CALIBRATION_FILE = "/motorig/calibration"


class Board:
    def __init__(self, memory_bytes: int, io_words: int, version: int) -> None:
        self.memory = bytearray(memory_bytes)
        self.io = io = array("i", [0] * io_words)
        io[layout.BOARD_BOOT_ID] = random.getrandbits(24)
        io[layout.BOARD_ID_HIGH], io[layout.BOARD_ID_LOW] = struct.unpack(">ii", (machine.unique_id() + bytes(8))[:8])
        io[layout.BOARD_FIRMWARE] = version
        self.error: BaseException | None = None
        self._watchdog = machine.WDT(timeout=RESTING_WATCHDOG_MS)
        self._load_calibration()

    def tick(self) -> None:
        """Run one period, with the heap locked."""

    def make_safe(self) -> None:
        """Switch every output off."""

    def _on_timer(self, _timer: machine.Timer) -> None:
        if self.error is not None:
            return
        try:
            self.io[layout.BOARD_TIME_US] = ticks_us()  # type: ignore[call-overload]  # the stubs hide that it is an int
            self.tick()
            self._watchdog.feed()
        except BaseException as error:  # MicroPython would only stop the timer, and leave the outputs on
            self.make_safe()
            self.error = error

    def run(self) -> None:
        """Returns when the host asks for MicroPython's prompt."""
        if hasattr(micropython, "alloc_emergency_exception_buf"):  # the unix port has one built in
            micropython.alloc_emergency_exception_buf(100)
        micropython.kbd_intr(-1)  # byte 3 is data
        timer = machine.Timer(-1)
        try:
            timer.init(freq=1_000_000 // layout.TICK_US, callback=self._on_timer, hard=True)
            while self.io[layout.BOARD_REQUEST] != layout.REQUEST_LEAVE:
                machine.WDT(timeout=WATCHDOG_MS)
                self.io[layout.BOARD_REQUEST] = layout.REQUEST_NONE
                self._move_bytes()
                if self.io[layout.BOARD_REQUEST] == layout.REQUEST_SAVE:
                    self._save_calibration()
        finally:
            timer.deinit()
            self.make_safe()
            machine.WDT(timeout=RESTING_WATCHDOG_MS)
            micropython.kbd_intr(3)

    def _move_bytes(self) -> None:
        """Until the tick has a request. Allocates nothing once it loops, so no collection ever holds up the link."""
        source, sink, io = sys.stdin.buffer, sys.stdout.buffer, self.io
        waiting = select.poll()
        waiting.register(sys.stdin, select.POLLIN)
        block, outgoing = bytearray(BLOCK_BYTES), bytearray(SEND_BYTES)
        held = sent = unsent = 0
        while self.error is None:
            if not unsent:
                sent, unsent = 0, core.transmit(self.memory, outgoing, SEND_BYTES)
            moved = unsent and (sink.write(outgoing, sent, unsent) or 0)  # type: ignore[call-overload]  # a slice
            sent += moved
            unsent -= moved
            if not held:
                for _ in waiting.ipoll(0):
                    held = source.readinto(block) or 0  # type: ignore[union-attr]
            if held and core.receive(self.memory, block, held):
                held = 0
            elif not moved:
                if io[layout.BOARD_REQUEST]:
                    return
                machine.idle()
        raise self.error

    def _load_calibration(self) -> None:
        try:
            with open(CALIBRATION_FILE, "rb") as file:
                frame = bytearray(file.read(FRAME_BYTES) + b"\0")
        except OSError:
            return
        self.io[layout.BOARD_HAS_FILE] = 1
        core.receive(self.memory, frame, len(frame))

    def _save_calibration(self) -> None:
        machine.WDT(timeout=RESTING_WATCHDOG_MS)
        frame = bytearray(FRAME_BYTES)
        with open(CALIBRATION_FILE + ".new", "wb") as file:
            file.write(frame[: core.calibration_file(self.memory, frame, None)])
        os.rename(CALIBRATION_FILE + ".new", CALIBRATION_FILE)  # atomic, so a cut leaves the old one
