#include "lever_plant.h"

bool hil_levers_step(hil_levers *levers, hil_wires *wires) {
  const hil_hands *hands = &levers->hands;
  const double shares[4] = {hands->throttle, hands->clutch, hands->front_brake, hands->rear_brake};
  bool spike = levers->spike_every && ++levers->ticks_since_spike >= levers->spike_every;
  if (spike) levers->ticks_since_spike = 0;
  for (int i = 0; i < 4; i++) {
    double slack = levers->slack[i];
    double travel = !(shares[i] > 0) ? 0 : shares[i] >= 1 ? 1 : slack + shares[i] * (1 - 2 * slack);
    double counts = levers->rest[i] + (levers->full[i] - levers->rest[i]) * travel;
    counts += levers->noise * hil_noise(&levers->seed);
    wires->converter[i] = hil_convert(spike ? 4095 : counts, levers->pinned[i]);
  }
  // each switch closes to ground
  wires->pins_in = (hands->shift <= 0) << HIL_SHIFT_UP_PIN | (hands->shift >= 0) << HIL_SHIFT_DOWN_PIN |
                   !hands->starter << HIL_STARTER_PIN | !levers->run_switch << HIL_RUN_PIN;
  levers->fan = wires->pwm[HIL_FAN_PIN] / 65535.0;
  levers->shaker = wires->pwm[HIL_SHAKER_PIN] / 65535.0;
  return hil_wires_step(wires);
}
