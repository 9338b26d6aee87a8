"""Real numbers to and from the fixed-point types of shared/fixed.h."""

import math

ONE = 1 << 16
_Q16_TOP = (1 << 31) - 1
_MANTISSA_BITS = 23
_MAX_SHIFT = 62


def to_q16(value: float) -> int:
    """Saturates, as the C does. Raises ValueError or OverflowError if the value is not finite."""
    return max(-_Q16_TOP, min(_Q16_TOP, round(value * ONE)))


def to_coef(value: float) -> int:
    # one bit is left spare, so that rounding up cannot overflow the mantissa
    shift = min(_MANTISSA_BITS - 1 - math.frexp(value)[1], _MAX_SHIFT)
    if shift < 0:
        raise ValueError(f"{value:g} is too large for a coefficient, whose limit is {2 ** (_MANTISSA_BITS - 1)}")
    return round(math.ldexp(value, shift)) << 8 | shift


def from_coef(word: int) -> float:
    return math.ldexp(word >> 8, -(word & 0xFF))
