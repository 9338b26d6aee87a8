#include "thermal.h"

enum { MOST_TORQUE = 100 * MR_ONE };
enum { KELVIN_TO_DOUBLE = 255 };  // copper's resistance rises by 0.393 % a kelvin

void mr_thermal_step(const mr_handlebar_limits *limits, mr_thermal *thermal, mr_q16 torque, int32_t *saturations) {
  mr_q16 rise = mr_clamp(thermal->rise, 0, KELVIN_TO_DOUBLE * MR_ONE);
  thermal->resistance = MR_ONE + (rise >> 8) + (rise >> 16);  // 1/255 without a division

  // eight bits of fraction are plenty here, and keep the products within 32 bits
  int32_t coarse = (mr_clamp(mr_abs(torque), 0, MOST_TORQUE) + 128) >> 8;
  mr_q16 loss = (coarse * coarse >> 8) * ((thermal->resistance + 128) >> 8);
  mr_q16 final_rise = mr_narrow(mr_scale(loss, limits->heating), saturations);
  thermal->rise = mr_smooth(&thermal->state, final_rise, limits->cooling, saturations);

  mr_q16 headroom = mr_narrow((int64_t)limits->hottest - thermal->rise, saturations);
  thermal->derated = mr_narrow(limits->continuous_torque + mr_scale(headroom, limits->derating), saturations);
}
