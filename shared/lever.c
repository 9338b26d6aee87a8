#include "lever.h"

// Bias resistors keep a sound lever between 5 % and 95 % of the range.
enum { TOP = 4095, LOWEST_VALID = 205, HIGHEST_VALID = 3890, SAMPLES_UNTIL_BROKEN = 10, FINE = 16 };

static int32_t median(int32_t a, int32_t b, int32_t c) { return a < b ? mr_clamp(c, a, b) : mr_clamp(c, b, a); }

mr_q16 mr_lever_step(const mr_lever_config *config, mr_lever *lever, int32_t reading) {
  int32_t rest = mr_clamp(config->rest, 0, TOP), span = mr_clamp(config->full, 0, TOP) - rest;
  if (span == 0) return 0;  // not fitted
  if (!lever->started) lever->earlier[0] = lever->earlier[1] = rest;
  lever->started = true;

  reading = mr_clamp(reading, 0, TOP);
  int32_t despiked = median(reading, lever->earlier[0], lever->earlier[1]);
  lever->earlier[1] = lever->earlier[0];
  lever->earlier[0] = reading;

  // a reading at a rail never enters the filter, so a short cannot step a brake to full
  int32_t saturations = 0;
  if (despiked >= LOWEST_VALID && despiked <= HIGHEST_VALID) {
    lever->samples_out_of_band = 0;
    mr_smooth(&lever->smoothed, (despiked - rest) * MR_ONE / span, config->smoothing, &saturations);
  } else if (!lever->broken) {
    lever->broken = ++lever->samples_out_of_band >= SAMPLES_UNTIL_BROKEN;
  }
  if (lever->broken) return 0;

  mr_q16 dead = mr_clamp(config->dead_zone, 0, MR_ONE / 4), live = MR_ONE - 2 * dead;
  mr_q16 travel = mr_clamp((int64_t)mr_from_wide(lever->smoothed) - dead, 0, live);
  return travel * (MR_ONE / FINE) / live * FINE;  // in this order it fits 32 bits
}
