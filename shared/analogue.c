#include "analogue.h"

bool mr_is_in_band(int32_t reading) { return reading >= MR_LOWEST_VALID && reading <= MR_HIGHEST_VALID; }

int32_t mr_median(int32_t a, int32_t b, int32_t c) {
  int32_t low = a < b ? a : b, high = a < b ? b : a;
  return c < low ? low : c > high ? high : c;
}
