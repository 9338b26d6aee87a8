#include "coupling.h"

mr_q16 mr_coupling_torque(const mr_handlebar_gains *gains, const mr_handlebar_command *model, mr_q16 angle, mr_q16 rate,
                          int32_t *saturations) {
  mr_q16 twist = mr_narrow((int64_t)model->angle - angle, saturations);
  mr_q16 twist_rate = mr_narrow((int64_t)model->rate - rate, saturations);
  mr_q16 joint = mr_narrow(mr_scale(twist, gains->stiffness) + mr_scale(twist_rate, gains->damping), saturations);
  return mr_narrow(mr_multiply(joint, mr_clamp(model->coupling, 0, MR_ONE)) + model->torque, saturations);
}
