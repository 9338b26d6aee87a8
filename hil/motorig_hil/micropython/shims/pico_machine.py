"""As much of the Pico's `machine` as the firmware uses."""

import sys

import micropython
import wires
from wires import words

_running_timers: list = []
_tick_is_due = [False]
_watchdog_ms = [0]


class Pin:
    IN, OUT, PULL_UP = 0, 1, 1

    def __init__(self, number: int, mode: int = IN, pull: int | None = None, value: int | None = None) -> None:
        self.number = number
        self.value(value)

    def value(self, level: int | None = None) -> int | None:
        if level is None:
            return words[wires.PINS_IN] >> self.number & 1
        words[wires.PINS_OUT] = words[wires.PINS_OUT] & ~(1 << self.number) | bool(level) << self.number
        return None


class ADC:
    def __init__(self, pin: Pin) -> None:
        self._word = wires.ADC + (26, 27, 28).index(pin.number)

    def read_u16(self) -> int:
        return words[self._word] << 4 | words[self._word] >> 8


class UART:
    def __init__(self, unit: int, baudrate: int, tx: Pin, rx: Pin) -> None:
        self._heard = (unit, baudrate, tx.number, rx.number) == (0, 115200, 0, 1)  # what the driver is wired and set to

    def write(self, data: bytearray, length: int) -> None:
        if self._heard:
            for index in range(length):
                wires.sent[words[wires.SENT_LENGTH]] = data[index]
                words[wires.SENT_LENGTH] += 1

    def any(self) -> int:
        return words[wires.RECEIVED_LENGTH] if self._heard else 0

    def readinto(self, data: bytearray, length: int) -> int:
        if length > self.any():
            raise OSError("a Pico would wait here for bytes that have not come")
        for index in range(length):
            data[index] = wires.received[index]
        return length


class PWM:
    def __init__(self, pin: Pin, freq: int, duty_u16: int) -> None:
        self._word = wires.PWM + pin.number
        self.duty_u16(duty_u16)

    def duty_u16(self, duty: int) -> None:
        words[self._word] = duty


class WDT:
    """It cannot be stopped, but starting it again sets a new timeout."""

    def __init__(self, timeout: int) -> None:
        if not 0 < timeout <= 8388:
            raise ValueError("timeout exceeds 8388")
        _watchdog_ms[0] = timeout
        self.feed()

    def feed(self) -> None:
        words[wires.WATCHDOG_MS_LEFT] = _watchdog_ms[0]


class SPI:
    """With an MCP3208 on it, selected by GP17."""

    def __init__(self, unit: int, baudrate: int, sck: Pin, mosi: Pin, miso: Pin) -> None:
        self._wired = (unit, sck.number, mosi.number, miso.number) == (0, 18, 19, 16)

    def write_readinto(self, request: bytearray, reply: bytearray) -> None:
        # After the start bit come the mode, three channel bits, a sampling clock, a null bit and twelve of data.
        bits = request[0] << 16 | request[1] << 8 | request[2]
        start = 23
        while start >= 0 and not bits >> start & 1:
            start -= 1
        answer = 0xFFFFFF
        if self._wired and not words[wires.PINS_OUT] >> 17 & 1 and start >= 18 and bits >> start - 1 & 1:
            reading = words[wires.CONVERTER + (bits >> start - 4 & 7)]
            answer = (0xFFFFFF >> start - 5 << start - 5) | reading << start - 18
        reply[0], reply[1], reply[2] = answer >> 16, answer >> 8 & 0xFF, answer & 0xFF


class Timer:
    def __init__(self, number: int) -> None:
        self.callback: object = None

    def init(self, freq: int, callback: object, hard: bool = False) -> None:
        if freq != 1000 or not hard:
            raise ValueError("the bench ticks hard timers, at 1 kHz")
        self.callback = callback
        _running_timers.append(self)

    def deinit(self) -> None:
        if self in _running_timers:
            _running_timers.remove(self)


def unique_id() -> bytes:
    return bytes.fromhex(sys.argv[2])


def reset() -> None:
    """Through the watchdog, as on the Pico."""
    WDT(1)
    while True:
        wires.exchange()


def idle() -> None:
    """Sleep until the next interrupt. As on the Pico, a hard handler runs with the heap locked."""
    _tick_is_due[0] = not _tick_is_due[0]
    if _tick_is_due[0]:
        wires.exchange()
        return  # as USB's interrupt would, so that what the host has sent is read before the tick
    micropython.heap_lock()
    try:
        for timer in _running_timers:
            timer.callback(timer)
    finally:
        micropython.heap_unlock()
