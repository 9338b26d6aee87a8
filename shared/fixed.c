#include "fixed.h"

enum { EXTRA_BITS = 16, MAX_SHIFT = 62, CLOCK_PERIOD = 1 << 30 };

static int64_t shift_rounded(int64_t value, int shift) {
  return shift == 0 ? value : ((value >> (shift - 1)) + 1) >> 1;
}

// Coefficients arrive over the wire, so any bit pattern must be safe.
static int shift_of(mr_coef coefficient) {
  int shift = coefficient & 0xFF;
  return shift > MAX_SHIFT ? MAX_SHIFT : shift;
}

static int64_t times_mantissa(mr_q16 value, mr_coef coefficient) { return (int64_t)value * (coefficient >> 8); }

void mr_count(int32_t *counter) { *counter += *counter < INT32_MAX; }

mr_q16 mr_clamp(int64_t value, mr_q16 low, mr_q16 high) {
  return value > high ? high : value < low ? low : (mr_q16)value;
}

mr_q16 mr_limit(int64_t value, mr_q16 magnitude) { return magnitude > 0 ? mr_clamp(value, -magnitude, magnitude) : 0; }

mr_q16 mr_narrow(int64_t value, int32_t *saturations) {
  // symmetric, so that any signal can be negated
  mr_q16 narrowed = mr_clamp(value, -INT32_MAX, INT32_MAX);
  if (narrowed != value) mr_count(saturations);
  return narrowed;
}

int64_t mr_scale(mr_q16 value, mr_coef coefficient) {
  return shift_rounded(times_mantissa(value, coefficient), shift_of(coefficient));
}

int64_t mr_multiply(mr_q16 a, mr_q16 b) { return shift_rounded((int64_t)a * b, 16); }

mr_q16 mr_from_wide(mr_wide value) { return (mr_q16)shift_rounded(value, EXTRA_BITS); }

mr_wide mr_to_wide(mr_q16 value) { return (mr_wide)value * (1 << EXTRA_BITS); }

mr_q16 mr_integrate(mr_wide *integrator, mr_q16 rate, mr_coef coefficient, int32_t *saturations) {
  const int64_t top = mr_to_wide(INT32_MAX);
  int shift = shift_of(coefficient) - EXTRA_BITS;
  int64_t increment = times_mantissa(rate, coefficient);
  if (shift >= 0) {
    increment = shift_rounded(increment, shift);
  } else {
    // anything beyond this saturates from every start, and could overflow below
    const int64_t enough = 4 * top >> -shift;
    increment = (increment > enough ? enough : increment < -enough ? -enough : increment) * (1 << -shift);
  }
  int64_t sum = *integrator + increment;
  *integrator = sum > top ? top : sum < -top ? -top : sum;
  if (*integrator != sum) mr_count(saturations);
  return mr_from_wide(*integrator);
}

mr_q16 mr_smooth(mr_wide *state, mr_q16 input, mr_coef smoothing, int32_t *saturations) {
  return mr_integrate(state, mr_narrow((int64_t)input - mr_from_wide(*state), saturations), smoothing, saturations);
}

int32_t mr_elapsed_us(int32_t now, int32_t then) {
  uint32_t shifted = ((uint32_t)now - (uint32_t)then + CLOCK_PERIOD / 2) % CLOCK_PERIOD;
  return (int32_t)shifted - CLOCK_PERIOD / 2;
}
