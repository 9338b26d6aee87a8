// A piston engine's torque. The throttle asks for a share of the span from engine braking to full torque.
#pragma once

enum { MR_MAX_CURVE_POINTS = 32 };

typedef struct {  // speeds are in rad/s
  int points;
  double speeds[MR_MAX_CURVE_POINTS], torques[MR_MAX_CURVE_POINTS];  // at full throttle
  double idle, stall, limit;
  double inertia, peak_torque, braking_torque;  // the last with the throttle closed, at the limit
} mr_engine;

double mr_full_torque(const mr_engine *engine, double speed);

// The share of its full combustion at which it runs, after the idle governor, the limiter and a stall.
double mr_engine_load(const mr_engine *engine, double throttle, double speed);

double mr_engine_torque(const mr_engine *engine, double throttle, double speed);
