#include "bar_plant.h"

#include <math.h>

enum { STEPS = 23 };  // half a byte at 115200 baud each
static const double STEP_S = 1e-3 / STEPS;

static void step_winding(hil_bar *bar, bool enabled, double settling) {
  double back_emf = bar->torque_per_amp * bar->rate, before = bar->current;
  bool floating = !enabled || bar->driver.freewheeling;
  // with the bridge open, its diodes return what current remains to the supply
  double voltage = floating ? -copysign(bar->supply, before) : bar->driver.duty * bar->supply;
  bar->current += ((voltage - back_emf) / bar->resistance - before) * settling;
  if (floating && bar->current * before <= 0) bar->current = 0;
  bar->torque = bar->torque_per_amp * bar->current;
}

static void step_bar(hil_bar *bar) {
  double arms = bar->muscle_torque + bar->grip_stiffness * (bar->grip_angle - bar->angle) - bar->grip_damping * bar->rate;
  double free_rate = bar->rate + (bar->torque + arms) / bar->inertia * STEP_S;
  // dry friction can stop the bar but not reverse it
  bar->rate = copysign(fmax(fabs(free_rate) - bar->friction / bar->inertia * STEP_S, 0), free_rate);
  if (bar->clamped || (fabs(bar->angle) >= bar->lock && bar->angle * bar->rate > 0)) bar->rate = 0;
  bar->angle += bar->rate * STEP_S;
}

void hil_bar_step(hil_bar *bar, hil_wires *wires) {
  bool enabled = wires->pins_out >> bar->enable_pin & 1;
  double settling = 1 - exp(-STEP_S * bar->resistance / bar->inductance);
  for (int step = 0; step < STEPS; step++) {
    hil_driver_wait(&bar->driver, STEP_S);
    step_winding(bar, enabled, settling);
    step_bar(bar);
    if (step % 2 && step / 2 < wires->uart_length) hil_driver_receive(&bar->driver, wires->uart[step / 2]);
  }
  wires->uart_length = 0;
  wires->encoder = (int32_t)floor(bar->angle * bar->counts_per_rad + 0.5) & 0xFFFF;
  wires->adc[0] = (int32_t)fmin(fmax(round(bar->pot_centre + bar->angle * bar->pot_per_rad), 0), 4095);
}
