#include "aids.h"

#include "vector.h"

static const double UPRIGHT_SLIP = 0.09, SLIP_PER_CAMBER = 0.1, LEAST_SLIP = 0.02;  // a leaning tyre has less to spare
static const double CRAWL = 3;                           // m/s; below it the slip is judged as at this speed
static const double WHEEL_RATE = 120, ENGINE_RATE = 25;  // 1/s
static const double SHEDDING = 3, REGAINING = 2.5;       // 1/s

// The torque, forward or back as `way` is 1 or -1, under which the sliding nears what is allowed.
// `gain` is in N m s/rad.
static double allowed_torque(const mr_wheel *wheel, double way, double gain, double speed) {
  double slip = wheel->surface.grip * fmax(UPRIGHT_SLIP - SLIP_PER_CAMBER * fabs(wheel->report.camber), LEAST_SLIP);
  double spare = slip * fmax(speed, CRAWL) - way * wheel->sliding;
  return fmax(way * wheel->report.force_x * wheel->radius + gain * spare / wheel->radius, 0);
}

double mr_abs_share(const mr_wheel *wheel, double torque, double speed) {
  if (torque <= 0 || speed < CRAWL / 4) return 1;  // it must let the bike stop
  return fmin(allowed_torque(wheel, -1, wheel->inertia * WHEEL_RATE, speed) / torque, 1);
}

double mr_traction_limit(const mr_wheel *wheel, double engine_inertia, double speed) {
  double rolling = wheel->rolling_resistance * wheel->report.load * wheel->radius;
  return rolling + allowed_torque(wheel, 1, wheel->inertia * WHEEL_RATE + engine_inertia * ENGINE_RATE, speed);
}

double mr_lift_cut(double cut, const mr_wheel *light, double dt) {
  double load = light->report.load / light->static_load;
  return clamp(cut + (load > 0 ? -REGAINING * fmin(load, 1) : SHEDDING) * dt, 0, 1);
}
