#include "lever.h"

#include "analogue.h"

enum { SAMPLES_UNTIL_BROKEN = 10, FINE = 16 };

mr_q16 mr_lever_step(const mr_lever_config *config, mr_coef smoothing, mr_lever *lever, int32_t reading) {
  int32_t rest = mr_clamp(config->rest, 0, MR_TOP_READING), span = mr_clamp(config->full, 0, MR_TOP_READING) - rest;
  if (span == 0) return 0;  // not fitted
  if (!lever->started) lever->earlier[0] = lever->earlier[1] = rest;
  lever->started = true;

  reading = mr_clamp(reading, 0, MR_TOP_READING);
  int32_t despiked = mr_median(reading, lever->earlier[0], lever->earlier[1]);
  lever->earlier[1] = lever->earlier[0];
  lever->earlier[0] = reading;

  // a reading at a rail never enters the filter, so a short cannot step a brake to full
  int32_t saturations = 0;
  if (mr_is_in_band(despiked)) {
    lever->samples_out_of_band = 0;
    mr_smooth(&lever->smoothed, (despiked - rest) * MR_ONE / span, smoothing, &saturations);
  } else if (!lever->broken) {
    lever->broken = ++lever->samples_out_of_band >= SAMPLES_UNTIL_BROKEN;
  }
  if (lever->broken) return 0;

  mr_q16 dead = mr_clamp(config->dead_zone, 0, MR_ONE / 4), live = MR_ONE - 2 * dead;
  mr_q16 travel = mr_clamp((int64_t)mr_from_wide(lever->smoothed) - dead, 0, live);
  return travel * (MR_ONE / FINE) / live * FINE;  // in this order it fits 32 bits
}
