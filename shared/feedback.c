#include "feedback.h"

#include "analogue.h"
#include "steering.h"

enum { MAX_ZERO_OFFSET = 100, ALLOWED_ERROR = 2 * MR_ONE };

void mr_feedback_read(const mr_handlebar_limits *limits, mr_feedback *feedback, int32_t reading, bool reversed,
                      int32_t *saturations) {
  int32_t counts = mr_clamp(reading, 0, MR_TOP_READING) - MR_MID_READING;
  if (feedback->zero_samples < MR_HOMING_TICKS) {
    feedback->zero_samples++;
    feedback->zero_sum += counts;
    return;
  }
  int32_t fine = counts * MR_HOMING_TICKS - feedback->zero_sum;  // keeps the zero's fraction of a count
  feedback->torque = mr_narrow(mr_scale(reversed ? -fine : fine, limits->torque_per_fine_count), saturations);
  feedback->wrong = !mr_is_in_band(reading) || mr_abs(feedback->zero_sum) > MAX_ZERO_OFFSET * MR_HOMING_TICKS;
}

void mr_feedback_correct(mr_feedback *feedback, mr_coef smoothing, mr_q16 modelled, mr_q16 rate, int32_t *saturations) {
  if (feedback->wrong) return;  // a reading at a rail never reaches the motor
  mr_q16 error = mr_narrow((int64_t)feedback->torque - modelled, saturations);
  mr_q16 smoothed = mr_smooth(&feedback->smoothed, error, smoothing, saturations);

  // heat explains a share of the torque, and the back-EMF that is left uncompensated explains some more at speed
  mr_q16 explained = mr_narrow(ALLOWED_ERROR + mr_abs(modelled) / 4 + 2 * (int64_t)mr_abs(rate), saturations);
  feedback->wrong = mr_abs(smoothed) > explained;
  feedback->correction = mr_limit(smoothed, explained);
}

void mr_feedback_rest(mr_feedback *feedback) { feedback->smoothed = feedback->correction = 0; }
