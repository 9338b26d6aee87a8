// The bar's angle and rate from the motor's encoder, with its zero taken from the steering potentiometer.
#pragma once
#include "schema.h"

typedef struct {
  mr_wide smoothed_rate;
  int32_t last_encoder, counts;
  int32_t homing_samples, homing_sum;
  mr_q16 zero;   // rad at zero counts
  mr_q16 angle;  // rad
  mr_q16 rate;   // rad/s
} mr_steering;

bool mr_steering_is_homed(const mr_steering *steering);

// `encoder` is a count that wraps at 16 bits.
void mr_steering_step(const mr_handlebar_limits *limits, mr_coef rate_smoothing, mr_steering *steering,
                      int32_t encoder, int32_t pot, int32_t *saturations);
