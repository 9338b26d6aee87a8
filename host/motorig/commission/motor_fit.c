#include "motor_fit.h"

#include <math.h>

enum { STEPS = 20 };
static const double STEP_S = 1e-3 / STEPS;

// Between steps it interpolates, so that the fit can differentiate by the delay.
static double delayed(const double *voltages, int step, double delay) {
  double steps = delay / STEP_S, part = steps - floor(steps);
  int newer = step - (int)floor(steps), older = newer - 1;
  return (newer < 0 ? 0 : voltages[newer / STEPS]) * (1 - part) + (older < 0 ? 0 : voltages[older / STEPS]) * part;
}

void mr_fit_simulate(const mr_fit_parameters *p, const double *voltages, int ticks, double *angles, double *torques) {
  double current = 0, rate = 0, angle = 0, sensed = 0;
  double settling = -expm1(-STEP_S * p->resistance / p->inductance);
  double sensing = p->sensor_lag > 0 ? -expm1(-STEP_S / p->sensor_lag) : 1;
  for (int step = 0; step < ticks * STEPS; step++) {
    if (step % STEPS == 0) {
      angles[step / STEPS] = angle;
      torques[step / STEPS] = sensed;
    }
    double before = current, rate_before = rate;
    current += ((delayed(voltages, step, p->delay) - p->back_emf * rate) / p->resistance - current) * settling;
    rate += p->back_emf * (before + current) / 2 / p->inertia * STEP_S;
    rate = copysign(fmax(fabs(rate) - p->friction / p->inertia * STEP_S, 0), rate);
    angle += (rate_before + rate) / 2 * STEP_S;
    sensed += (p->back_emf * current - sensed) * sensing;
  }
}
