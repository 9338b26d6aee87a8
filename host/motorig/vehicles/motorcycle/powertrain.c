#include "powertrain.h"

#include "friction.h"

static const double LIMITER_BAND = 0.015;                     // of the limit, over which the fuel fades
static const double IDLE_GAIN = 1.5, MAX_IDLE_THROTTLE = 0.4;  // throttle per share of idle lost
static const double STARTER_TORQUE = 0.4;                     // of the peak
static const double ENGAGING_RATE = 10, BITING_RATE = 3;      // 1/s

// The automatic. Engine speeds are shares of the limit, or multiples of idle.
static const double GENTLE_SHIFT = 0.33, GENTLE_IDLES = 3, FULL_SHIFT = 0.9, HYSTERESIS = 0.8;
static const double BITE_IDLES = 1.2, LOCK_IDLES = 1.8, BITING_IDLES = 1.1, FULL_LAUNCH = 0.6;
static const double ROLLING_OFF = 0.7;  // of the throttle
static const double MATCHING_ENGAGEMENT = 0.05, OVERRUN_ENGAGEMENT = 0.25, MAX_MATCHING_S = 0.6, BETWEEN_SHIFTS_S = 0.6, LEVER_RULES_S = 8;
static const double DEMAND_RISE_S = 0.3, DEMAND_FALL_S = 4, CLOSED = 0.02;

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

static double engine_torque(const mr_engine *engine, double throttle, double speed) {
  double drag = engine_drag(engine, speed);
  return mr_engine_load(engine, throttle, speed) * (mr_full_torque(engine, speed) + drag) - drag;
}

static double direct_torque(const mr_powertrain *drive, double throttle, double wheel_spin) {
  double fading = ramp(wheel_spin, drive->direct_spin, 0.9 * drive->direct_spin);
  return throttle * fading * fmin(drive->direct_torque, drive->direct_power / fmax(wheel_spin, 1e-3));
}

static double at_wheel(const mr_powertrain *drive, double torque) {
  return drive->gearbox.ratios[drive->gear] * (torque - (1 - drive->gearbox.efficiency) * fabs(torque));
}

double mr_available_torque(const mr_powertrain *drive, double wheel_spin, double engine_speed, double throttle) {
  if (!drive->gearbox.gears) return direct_torque(drive, throttle, wheel_spin);
  return at_wheel(drive, engine_torque(&drive->engine, throttle, engine_speed));
}

double mr_powertrain_torque(const mr_powertrain *drive, double wheel_spin, const double *state, double *rate) {
  const mr_engine *engine = &drive->engine;
  const mr_gearbox *box = &drive->gearbox;
  if (!box->gears) return direct_torque(drive, drive->throttle, wheel_spin);

  double speed = state[MR_ENGINE_SPEED], ratio = box->ratios[drive->gear];
  double inertia = 1 / (1 / engine->inertia + ratio * ratio / box->wheel_inertia);
  double limit = drive->gear ? drive->engagement * box->clutch_torque : 0;
  double clutch = dry_friction(speed - ratio * wheel_spin, inertia, limit, state[MR_CLUTCH_HELD], rate + MR_CLUTCH_HELD);
  double starter = drive->cranking * STARTER_TORQUE * engine->peak_torque * ramp(speed, engine->idle, 0);
  rate[MR_ENGINE_SPEED] = (engine_torque(engine, drive->throttle, speed) + starter - clutch) / engine->inertia;
  return at_wheel(drive, clutch);
}

static double speed_in(const mr_powertrain *drive, int gear, double road_speed) {
  return drive->gearbox.ratios[gear] * road_speed / drive->gearbox.wheel_radius;
}

static double pull_in(const mr_powertrain *drive, int gear, double road_speed) {
  return drive->gearbox.ratios[gear] * mr_full_torque(&drive->engine, speed_in(drive, gear, road_speed));
}

static double upshift_speed(const mr_engine *engine, double demand) {
  double full = FULL_SHIFT * engine->limit, gentle = fmin(fmax(GENTLE_SHIFT * engine->limit, GENTLE_IDLES * engine->idle), full);
  return gentle + (full - gentle) * demand * sqrt(fabs(demand));
}

// It changes down only well short of where it would change up again, so it never hunts.
static int automatic_shift(const mr_powertrain *drive, double throttle, double road_speed) {
  int gear = drive->gear;
  if (!gear) return throttle > CLOSED;
  double demand = throttle > CLOSED ? drive->demand : 1;  // it does not change up into a bend
  double pull = pull_in(drive, gear, road_speed);
  if (gear < drive->gearbox.gears) {
    if (speed_in(drive, gear, road_speed) > upshift_speed(&drive->engine, demand)) return 1;
    if (pull_in(drive, gear + 1, road_speed) > pull) return 1;
  }
  double down_below = HYSTERESIS * upshift_speed(&drive->engine, drive->demand);
  return -(gear > 1 && speed_in(drive, gear - 1, road_speed) < down_below && pull_in(drive, gear - 1, road_speed) > 1.03 * pull);
}

static void change_gear(mr_powertrain *drive, const mr_powertrain_input *in, double dt) {
  int shift = in->shift == drive->lever ? 0 : in->shift;
  drive->lever = in->shift;
  drive->since_lever = shift ? 0 : drive->since_lever + dt;
  drive->since_shift += dt;
  drive->demand += (in->throttle - drive->demand) * dt / (in->throttle > drive->demand ? DEMAND_RISE_S : DEMAND_FALL_S);
  if (in->automatic && drive->since_lever > LEVER_RULES_S && drive->since_shift > BETWEEN_SHIFTS_S && !drive->pending) {
    shift = automatic_shift(drive, in->throttle, in->road_speed);
  }
  if (shift && drive->gear + shift >= 0 && drive->gear + shift <= drive->gearbox.gears) drive->pending = shift;

  // the automatic rolls the throttle off, shifts, and rolls it on again
  double rolling = (drive->pending || drive->matching > 0 ? 2 : -2) * dt / drive->gearbox.shift_time;
  drive->rolled_off = clamp(drive->rolled_off + rolling, 0, 1);
  if (!drive->pending || (in->automatic && drive->rolled_off < 1)) return;
  drive->gear += drive->pending;
  drive->matching = in->automatic && drive->locked && drive->gear ? -drive->pending : 0;
  drive->pending = 0;
  drive->since_shift = 0;
}

// How far a practised hand would let the clutch in. After a shift it also takes over the throttle, to match speeds.
static double automatic_clutch(mr_powertrain *drive, double clutch_lever, double speed, double slip, double dt) {
  const mr_engine *engine = &drive->engine;
  drive->throttle *= 1 - ROLLING_OFF * smooth_step(drive->rolled_off);
  if (drive->matching * slip >= 0 || drive->since_shift > MAX_MATCHING_S) drive->matching = 0;
  if (drive->matching) {
    double asked = engine_torque(engine, drive->throttle, speed) / drive->gearbox.clutch_torque;
    drive->throttle = drive->matching > 0;
    return fmax(drive->matching > 0 ? 0 : asked, MATCHING_ENGAGEMENT);
  }
  drive->locked = drive->gear && clutch_lever < 0.5 && speed > LOCK_IDLES * engine->idle && (drive->locked || fabs(slip) < 0.02 * speed);
  if (drive->locked) return 1;

  if (slip < 0 && speed - slip > LOCK_IDLES * engine->idle) return OVERRUN_ENGAGEMENT;  // the wheel spins the engine up

  // pulling away, it holds the revs higher the more throttle there is
  double bite = fmax(BITE_IDLES * engine->idle, drive->throttle * drive->throttle * FULL_LAUNCH * engine->limit);
  double home = bite + BITING_IDLES * engine->idle;
  if (drive->gear && clutch_lever < 0.5) drive->throttle *= ramp(speed - fmax(home, speed - slip), engine->idle, 0);
  double pull = fmin(mr_full_torque(engine, speed), drive->gearbox.launch_torque / fmax(at_wheel(drive, 1), 1e-9));
  return fmin(ramp(speed, bite, home), fmin(pull / drive->gearbox.clutch_torque, drive->engagement + BITING_RATE * dt));
}

double mr_coupled_inertia(const mr_powertrain *drive) {
  double ratio = drive->gearbox.ratios[drive->gear];
  return drive->slipping ? 0 : drive->engine.inertia * ratio * ratio;
}

// Traction control closes the throttle or, while the automatic slips the clutch, opens that.
static double hold_back(mr_powertrain *drive, const mr_powertrain_input *in, double speed, double *engagement) {
  double *control = drive->slipping ? engagement : &drive->throttle, asked = *control;
  double least = drive->slipping ? 0 : mr_available_torque(drive, in->wheel_spin, speed, 0);
  double most = drive->slipping ? at_wheel(drive, drive->gearbox.clutch_torque) : mr_available_torque(drive, in->wheel_spin, speed, 1);
  if (asked <= 0 || most <= least) return 0;
  *control = clamp((in->most_torque - least) / (most - least), 0, asked);
  return 1 - *control / asked;
}

double mr_powertrain_decide(mr_powertrain *drive, const mr_powertrain_input *in, const double *state, double dt) {
  double speed = state[MR_ENGINE_SPEED], wanted = 1 - in->clutch;
  drive->throttle = in->throttle;
  if (!drive->gearbox.gears) return hold_back(drive, in, speed, &wanted);

  change_gear(drive, in, dt);
  double slip = speed - drive->gearbox.ratios[drive->gear] * in->wheel_spin;
  drive->matching *= in->automatic;
  if (in->automatic) wanted *= automatic_clutch(drive, in->clutch, speed, slip, dt);
  drive->slipping = in->automatic && (!drive->locked || drive->matching);
  double held_back = hold_back(drive, in, speed, &wanted);
  drive->engagement = fmin(wanted, drive->engagement + ENGAGING_RATE * dt);

  // as on the real machine, the starter works only in neutral or with the clutch pulled
  int asked = in->starter || (in->automatic && speed < drive->engine.stall);
  drive->cranking = asked && (!drive->gear || drive->engagement < 0.1);
  return held_back;
}

void mr_powertrain_start(mr_powertrain *drive, double road_speed, double *state) {
  *drive = (mr_powertrain){
      drive->engine, drive->gearbox, drive->direct_torque, drive->direct_power, drive->direct_spin,
      .gear = drive->gearbox.gears > 0,
      .since_shift = BETWEEN_SHIFTS_S, .since_lever = LEVER_RULES_S,
  };
  if (!drive->gear) return;
  while (automatic_shift(drive, 1, road_speed) > 0) drive->gear++;
  double speed = speed_in(drive, drive->gear, road_speed);
  state[MR_ENGINE_SPEED] = fmax(speed, drive->engine.idle);
  drive->engagement = drive->locked = speed > LOCK_IDLES * drive->engine.idle;
}
