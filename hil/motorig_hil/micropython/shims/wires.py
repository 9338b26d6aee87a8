"""The board's pins, as the words of plants/wires.h. Nothing here allocates once it is loaded."""

import sys
from array import array

import uctypes

TIME_US, ENCODER, ADC, CONVERTER, PINS_IN, PINS_OUT, UART_LENGTH, UART, WORDS = 0, 1, 2, 5, 13, 14, 15, 16, 20

words = array("i", [0] * WORDS)
uart = uctypes.bytearray_at(uctypes.addressof(words) + 4 * UART, 4 * (WORDS - UART))

_from_bench = open(int(sys.argv[3]), "rb")  # noqa: SIM115
_to_bench = open(int(sys.argv[4]), "wb")  # noqa: SIM115


def exchange() -> None:
    """Hand over the outputs, and sleep until the bench starts the next tick."""
    _to_bench.write(words)
    if not _from_bench.readinto(words):
        sys.exit()
