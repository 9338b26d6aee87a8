"""The Pico's `time`, on the bench's clock."""

import wires


def ticks_us() -> int:
    return wires.words[wires.TIME_US]
