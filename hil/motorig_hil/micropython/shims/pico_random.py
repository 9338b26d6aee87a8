"""The Pico's `random`, with the bench choosing the number."""

import wires


def getrandbits(bits: int) -> int:
    return wires.words[wires.RANDOM] & (1 << bits) - 1
