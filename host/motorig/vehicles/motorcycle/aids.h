// ABS and traction control. Each passes on a share of what the rider asks: it sheds that fast, and regains it slowly.
#pragma once
#include "wheel.h"

typedef struct {  // each field is a signal: the share that is held back, 0 to 1
  double front_brake, rear_brake, throttle;
} mr_aid_cuts;

typedef struct {
  int abs, traction_control;
  mr_aid_cuts cuts;
} mr_aids;

// `assisted` turns both on, fitted or not.
void mr_aids_decide(mr_aids *aids, const mr_wheel *front, const mr_wheel *rear, double speed, int assisted, double dt);
