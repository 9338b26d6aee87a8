"""Constants that every part agrees on."""

GRAVITY = 9.81  # m/s²
TICK_HZ = 1000
TICK_S = 1 / TICK_HZ
TICKS_PER_CUE = 4
CUE_S = TICKS_PER_CUE * TICK_S
