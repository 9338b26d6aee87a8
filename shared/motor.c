#include "motor.h"

void mr_motor_step(const mr_motor_config *config, mr_motor *motor, mr_q16 voltage, mr_q16 back_emf,
                   int32_t *saturations) {
  int64_t across_inductance = (int64_t)voltage - back_emf - mr_scale(motor->current, config->resistance);
  motor->current = mr_integrate(&motor->integrator, mr_narrow(across_inductance, saturations),
                                config->step_over_inductance, saturations);
  motor->torque = mr_narrow(mr_scale(motor->current, config->torque_per_amp), saturations);
}
