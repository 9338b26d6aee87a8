// The torque that the bar should have: the spring and damper that join it to the model's steering, and its feel.
#pragma once
#include "guard.h"

typedef struct {
  mr_q16 slack;   // rad of offset between bar and model, taken up slowly so that joining them is never a jerk
  mr_q16 torque;  // N m of the spring and damper alone; the model receives its reaction
} mr_coupling;

// `firmness` is the share of the stiffness to use.
mr_q16 mr_coupling_step(const mr_handlebar_gains *gains, mr_coupling *coupling, const mr_handlebar_command *model,
                        const mr_guard_inputs *bar, mr_q16 firmness, int32_t *saturations);

// Pushes the bar back in from beyond `stop`, and never pulls it out.
mr_q16 mr_soft_stop(const mr_handlebar_gains *gains, mr_q16 stop, const mr_guard_inputs *bar);
