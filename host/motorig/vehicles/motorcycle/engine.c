#include "engine.h"

#include "vector.h"

static const double LIMITER_BAND = 0.015;                      // of the limit, over which the fuel fades
static const double IDLE_GAIN = 1.5, MAX_IDLE_THROTTLE = 0.4;  // throttle per share of idle lost

double mr_full_torque(const mr_engine *engine, double speed) {
  int i = 1;
  while (i < engine->points - 1 && speed > engine->speeds[i]) i++;
  double share = ramp(speed, engine->speeds[i - 1], engine->speeds[i]);
  return engine->torques[i - 1] + share * (engine->torques[i] - engine->torques[i - 1]);
}

static double engine_drag(const mr_engine *engine, double speed) {
  return engine->braking_torque * (0.25 * clamp(10 * speed / engine->idle, -1, 1) + 0.75 * speed / engine->limit);
}

double mr_engine_load(const mr_engine *engine, double throttle, double speed) {
  if (speed < engine->stall) return 0;
  double drag = engine_drag(engine, engine->idle), to_idle = drag / (drag + mr_full_torque(engine, engine->idle));
  double governed = fmin(to_idle + IDLE_GAIN * (1 - speed / engine->idle), MAX_IDLE_THROTTLE);
  return fmax(throttle, governed) * ramp(speed, engine->limit, (1 - LIMITER_BAND) * engine->limit);
}

double mr_engine_torque(const mr_engine *engine, double throttle, double speed) {
  double drag = engine_drag(engine, speed);
  return mr_engine_load(engine, throttle, speed) * (mr_full_torque(engine, speed) + drag) - drag;
}
