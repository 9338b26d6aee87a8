// Notices when the motor, and not the rider, keeps the bar moving.
#pragma once
#include "schema.h"

typedef struct {
  int32_t stored;       // the motor's work that has not leaked away, in mJ as Q24.8
  int32_t work[3];      // in this swing and the two before it, in the same unit
  mr_q16 peak[3];       // their highest speeds
  int32_t ticks;        // since this swing began
  int32_t direction;
} mr_swing;

// MR_FAULT_OSCILLATION when a fast swing returns as strong as it was, and the motor has fed it.
// MR_FAULT_ENERGY when the motor has done 10 J of work beyond a steady 10 W. Otherwise MR_FAULT_NONE.
int32_t mr_swing_step(mr_swing *swing, mr_q16 torque, mr_q16 rate);
