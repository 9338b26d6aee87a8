// Dry friction that sticks, for brakes and clutches: a stiff spring and damper in series with a slider.
#pragma once
#include "vector.h"

// The torque against `spin`, at most `limit`. `held` is a state, the spring's torque. `inertia` is what the friction
// acts on: it sets the spring as stiff as a 1 ms step allows.
static inline double dry_friction(double spin, double inertia, double limit, double held, double *held_rate) {
  static const double DAMPING_RATE = 500, SPRING_RATE = 100;  // 1/s
  double torque = clamp(held + DAMPING_RATE * inertia * spin, -limit, limit);
  *held_rate = SPRING_RATE * (torque - held);
  return torque;
}
