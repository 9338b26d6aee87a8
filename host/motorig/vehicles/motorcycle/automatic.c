#include "automatic.h"

#include "vector.h"

// Engine speeds are shares of the limit, or multiples of idle.
static const double GENTLE_SHIFT = 0.33, GENTLE_IDLES = 3, FULL_SHIFT = 0.9, HYSTERESIS = 0.8;
static const double BITE_IDLES = 1.2, BITING_IDLES = 1.1, LOCK_IDLES = 1.8, FULL_LAUNCH = 0.6;
static const double CLOSED = 0.02, ROLLING_OFF = 0.7;  // of the throttle
static const double MATCHING_ENGAGEMENT = 0.05, OVERRUN_ENGAGEMENT = 0.25;
static const double BITING_RATE = 3, MAX_MATCHING_S = 0.6;

static double speed_in(const mr_powertrain *drive, int gear, double road_speed) {
  return drive->gearbox.ratios[gear] * road_speed / drive->gearbox.wheel_radius;
}

static double pull_in(const mr_powertrain *drive, int gear, double road_speed) {
  return drive->gearbox.ratios[gear] * mr_full_torque(&drive->engine, speed_in(drive, gear, road_speed));
}

static double upshift_speed(const mr_engine *engine, double demand) {
  double full = FULL_SHIFT * engine->limit,
         gentle = fmin(fmax(GENTLE_SHIFT * engine->limit, GENTLE_IDLES * engine->idle), full);
  return gentle + (full - gentle) * demand * sqrt(fabs(demand));
}

// It changes down only well short of where it would change up again, so it never hunts.
int mr_automatic_shift(const mr_powertrain *drive, double throttle, double road_speed) {
  int gear = drive->gear;
  if (!gear) return throttle > CLOSED;
  double demand = throttle > CLOSED ? drive->demand : 1;  // it does not change up into a bend
  double pull = pull_in(drive, gear, road_speed);
  if (gear < drive->gearbox.gears) {
    if (speed_in(drive, gear, road_speed) > upshift_speed(&drive->engine, demand)) return 1;
    if (pull_in(drive, gear + 1, road_speed) > pull) return 1;
  }
  double down_below = HYSTERESIS * upshift_speed(&drive->engine, drive->demand);
  if (gear == 1 || speed_in(drive, gear - 1, road_speed) >= down_below) return 0;
  return -(pull_in(drive, gear - 1, road_speed) > 1.03 * pull);
}

int mr_can_lock(const mr_engine *engine, double speed) { return speed > LOCK_IDLES * engine->idle; }

// After a shift it blips the throttle, or closes it and lets the clutch carry what was asked for.
static double match_speeds(mr_powertrain *drive, double speed) {
  double asked = mr_engine_torque(&drive->engine, drive->throttle, speed) / drive->gearbox.clutch_torque;
  drive->throttle = drive->matching > 0;
  return fmax(drive->matching > 0 ? 0 : asked, MATCHING_ENGAGEMENT);
}

// It holds the revs higher the more throttle there is, and passes on no more than the engine and the bike can bear.
static double pull_away(mr_powertrain *drive, double speed, double slip, double dt) {
  const mr_engine *engine = &drive->engine;
  double bite = fmax(BITE_IDLES * engine->idle, drive->throttle * drive->throttle * FULL_LAUNCH * engine->limit);
  double home = bite + BITING_IDLES * engine->idle;
  drive->throttle *= ramp(speed - fmax(home, speed - slip), engine->idle, 0);
  double pull = fmin(mr_full_torque(engine, speed), drive->gearbox.launch_torque / mr_at_wheel(drive, 1));
  return fmin(ramp(speed, bite, home), fmin(pull / drive->gearbox.clutch_torque, drive->engagement + BITING_RATE * dt));
}

double mr_automatic_clutch(mr_powertrain *drive, double clutch_lever, double speed, double slip, double dt) {
  drive->throttle *= 1 - ROLLING_OFF * smooth_step(drive->rolled_off);
  if (drive->matching * slip >= 0 || drive->since_shift > MAX_MATCHING_S) drive->matching = 0;
  if (drive->matching) return match_speeds(drive, speed);

  int is_free = !drive->gear || clutch_lever > 0.5;
  drive->locked = !is_free && mr_can_lock(&drive->engine, speed) && (drive->locked || fabs(slip) < 0.02 * speed);
  if (drive->locked || is_free) return drive->locked;
  if (slip < 0 && mr_can_lock(&drive->engine, speed - slip)) return OVERRUN_ENGAGEMENT;  // the wheel spins it up
  return pull_away(drive, speed, slip, dt);
}
