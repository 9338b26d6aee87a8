// Proportional-integral control of torque, with feed-forward and anti-windup.
#pragma once
#include "fixed.h"

typedef struct {
  mr_coef feed_forward;  // V per N m
  mr_coef kp;            // V per N m
  mr_coef ki_dt;         // V per N m and tick
  mr_coef response;      // share of the remaining error that the loop is designed to remove in a tick
} mr_pi_config;

typedef struct {
  mr_wide expected;  // N m: where the designed response would be by now
  mr_wide integral;  // V
  mr_q16 error;      // N m
  mr_q16 voltage;    // V
} mr_pi;

// `offset` is added to the output before it is limited to `max_voltage`.
mr_q16 mr_pi_step(const mr_pi_config *config, mr_pi *pi, mr_q16 request, mr_q16 measured, mr_q16 offset,
                  mr_q16 max_voltage, int32_t *saturations);
