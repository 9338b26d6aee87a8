// Notices when the motor, and not the rider, keeps the bar moving.
#pragma once
#include "schema.h"

typedef struct {
  int32_t work[3];      // in this swing and the two before it, in mJ as Q24.8
  mr_q16 peak[3];       // their highest speeds
  int32_t ticks;        // since this swing began
  int32_t direction;
} mr_sway;

typedef struct {  // a bar that buzzes moves too little to be judged by its speed
  int32_t reversals, ticks, direction;
} mr_buzz;

typedef struct {
  int32_t stored;  // the motor's work that has not leaked away
  mr_sway sway;
  mr_buzz buzz;
} mr_swing;

// MR_FAULT_OSCILLATION when the motor has fed a swing of over 2 rad/s that returns as strong as it was,
// or when its torque buzzes by over 12 N m each way, above 6.25 Hz.
// MR_FAULT_ENERGY when the motor has done 10 J of work beyond a steady 10 W. Otherwise MR_FAULT_NONE.
int32_t mr_swing_step(mr_swing *swing, mr_q16 torque, mr_q16 rate);
