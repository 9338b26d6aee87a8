#include "pi.h"

mr_q16 mr_pi_step(const mr_pi_config *config, mr_pi *pi, mr_q16 request, mr_q16 measured, mr_q16 offset,
                  mr_q16 max_voltage, int32_t *saturations) {
  pi->error = mr_narrow((int64_t)request - measured, saturations);

  // Feed-forward already supplies the steady voltage. Integrating the whole error of a step would overshoot,
  // so integrate only the departure from the designed response.
  mr_wide integral = pi->integral;
  mr_q16 departure = mr_narrow((int64_t)mr_from_wide(pi->expected) - measured, saturations);
  int64_t wanted = mr_scale(request, config->feed_forward) + mr_scale(pi->error, config->kp) + offset +
                   mr_integrate(&integral, departure, config->ki_dt, saturations);
  pi->voltage = mr_limit(wanted, max_voltage);

  if (pi->voltage == wanted) {
    pi->integral = integral;
  } else {
    pi->expected = mr_to_wide(measured);  // the supply cannot keep the design's pace
  }
  mr_smooth(&pi->expected, request, config->response, saturations);
  return pi->voltage;
}
