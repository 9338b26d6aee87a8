// Readings of a 12-bit converter.
#pragma once
#include "fixed.h"

// Bias resistors keep a sound sensor between 5 % and 95 % of the range, and pull a broken wire to a rail.
enum { MR_TOP_READING = 4095, MR_MID_READING = 2048, MR_LOWEST_VALID = 205, MR_HIGHEST_VALID = 3890 };

bool mr_is_in_band(int32_t reading);
int32_t mr_median(int32_t a, int32_t b, int32_t c);
