#include "thermal.h"

enum { KELVIN_TO_DOUBLE = 255 };  // copper's resistance rises by 0.393 % a kelvin

void mr_thermal_step(const mr_handlebar_limits *limits, mr_thermal *thermal, mr_q16 torque, int32_t *saturations) {
  mr_q16 rise = mr_clamp(thermal->rise, 0, KELVIN_TO_DOUBLE * MR_ONE);
  thermal->resistance = MR_ONE + (rise >> 8) + (rise >> 16);  // 1/255 without a division

  mr_q16 loss = mr_narrow(mr_multiply(torque, mr_narrow(mr_multiply(torque, thermal->resistance), saturations)), saturations);
  mr_q16 final_rise = mr_narrow(mr_scale(loss, limits->heating), saturations);
  thermal->rise = mr_smooth(&thermal->state, final_rise, limits->cooling, saturations);

  mr_q16 headroom = mr_narrow((int64_t)limits->hottest - thermal->rise, saturations);
  thermal->derated = mr_narrow(limits->continuous_torque + mr_scale(headroom, limits->derating), saturations);
}
