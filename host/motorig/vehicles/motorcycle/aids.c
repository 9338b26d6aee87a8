#include "aids.h"

#include "vector.h"

static const double UPRIGHT_SLIP = 0.11, SLIP_PER_CAMBER = 0.09;  // a leaning tyre has less to spare
static const double LIFTING = 0.15;                               // of the other wheel's static load
static const double SHEDDING = 25, LIFT_SHEDDING = 5, REGAINING = 2.5;  // 1/s
static const double ABS_FROM = 1;                                 // m/s; it must let the bike stop

static double next_cut(double cut, const mr_wheel *wheel, double slip, const mr_wheel *lifts, double dt) {
  double allowed = UPRIGHT_SLIP - SLIP_PER_CAMBER * fabs(wheel->report.camber), rate = -REGAINING;
  if (lifts && lifts->report.load < LIFTING * lifts->static_load) rate = LIFT_SHEDDING;
  if (slip > allowed) rate = SHEDDING;
  return clamp(cut + rate * dt, 0, 1);
}

void mr_aids_decide(mr_aids *aids, const mr_wheel *front, const mr_wheel *rear, double speed, int assisted, double dt) {
  mr_aid_cuts *cuts = &aids->cuts;
  int abs = (aids->abs || assisted) && speed > ABS_FROM, traction_control = aids->traction_control || assisted;
  cuts->front_brake = abs ? next_cut(cuts->front_brake, front, -front->report.slip, rear, dt) : 0;
  cuts->rear_brake = abs ? next_cut(cuts->rear_brake, rear, -rear->report.slip, 0, dt) : 0;
  cuts->throttle = traction_control ? next_cut(cuts->throttle, rear, rear->report.slip, front, dt) : 0;
}
