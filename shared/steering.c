#include "steering.h"

enum { HOMING_SAMPLES = 64, TICKS_PER_SECOND = 1000000 / MR_TICK_US };

bool mr_steering_is_homed(const mr_steering *steering) { return steering->homing_samples >= HOMING_SAMPLES; }

void mr_steering_step(const mr_handlebar_limits *limits, mr_coef rate_smoothing, mr_steering *steering,
                      int32_t encoder, int32_t pot, int32_t *saturations) {
  int32_t moved = steering->homing_samples ? (int16_t)((uint32_t)encoder - (uint32_t)steering->last_encoder) : 0;
  steering->last_encoder = encoder;
  steering->counts = mr_narrow((int64_t)steering->counts + moved, saturations);
  int64_t turned = mr_scale(steering->counts, limits->angle_per_count);

  // averaging the difference lets the bar move while it homes
  if (!mr_steering_is_homed(steering)) {
    mr_q16 from_centre = mr_narrow((int64_t)pot - limits->pot_centre, saturations);
    steering->homing_sum += mr_limit(mr_scale(from_centre, limits->angle_per_pot_count) - turned, 8 * MR_ONE);
    steering->zero = steering->homing_sum / ++steering->homing_samples;
  }
  steering->angle = mr_narrow(steering->zero + turned, saturations);

  mr_q16 raw_rate = mr_narrow(mr_scale(moved * TICKS_PER_SECOND, limits->angle_per_count), saturations);
  steering->rate = mr_smooth(&steering->smoothed_rate, raw_rate, rate_smoothing, saturations);
}
