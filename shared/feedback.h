// A current or torque sensor. The torque loop closes round the winding's model, which has no delay, and the sensor
// corrects that model: a Smith predictor. So a step is equally quick with a sensor or without.
#pragma once
#include "schema.h"

typedef struct {
  mr_wide smoothed;
  int32_t zero_samples, zero_sum;
  mr_q16 torque;      // N m, as measured
  mr_q16 correction;  // N m to add to the model's torque
  bool wrong;
} mr_feedback;

// The first readings, which must be taken with the motor off, give the zero.
void mr_feedback_read(const mr_handlebar_limits *limits, mr_feedback *feedback, int32_t reading, bool reversed,
                      int32_t *saturations);

// `modelled` is the model's torque for the moment of the reading.
void mr_feedback_correct(mr_feedback *feedback, mr_coef smoothing, mr_q16 modelled, mr_q16 rate, int32_t *saturations);
void mr_feedback_rest(mr_feedback *feedback);
