#include "swing.h"

#include "guard.h"
#include "monitor.h"

enum { MILLIJOULE = 256, BUDGET = 10000 * MILLIJOULE, LEAK_PER_TICK = 10 * MILLIJOULE };
enum { FAST = 2 * MR_ONE, LONGEST_SWING_TICKS = 300 };
enum { STRONG = 12 * MR_ONE, LONGEST_BUZZ_TICKS = 80, BUZZ_REVERSALS = 4 };

static void begin_swing(mr_sway *sway, int32_t direction) {
  for (int i = 2; i > 0; i--) {
    sway->peak[i] = sway->peak[i - 1];
    sway->work[i] = sway->work[i - 1];
  }
  sway->peak[0] = sway->work[0] = sway->ticks = 0;
  sway->direction = direction;
}

static bool sways(mr_sway *sway, mr_q16 rate, int32_t work) {
  mr_q16 speed = mr_abs(rate);
  int32_t direction = rate > 0 ? 1 : -1;
  mr_q16 threshold = sway->direction ? FAST * 3 / 4 : FAST;  // so that noise cannot hide the second swing
  if (speed > threshold && direction != sway->direction) begin_swing(sway, direction);
  if (!sway->direction) return false;
  sway->work[0] += work;
  if (direction == sway->direction && speed > sway->peak[0]) sway->peak[0] = speed;
  if (++sway->ticks > LONGEST_SWING_TICKS) *sway = (mr_sway){0};
  bool returned = sway->peak[2] && sway->peak[0] > sway->peak[2] - sway->peak[2] / 16;
  return returned && sway->work[0] + sway->work[1] + sway->work[2] > 0;
}

// No rider is this quick, so it does not ask who does the work, which the loop's lag would blur.
static bool buzzes(mr_buzz *buzz, mr_q16 torque) {
  int32_t direction = (torque > STRONG) - (torque < -STRONG);
  if (direction && direction != buzz->direction) {
    buzz->reversals += buzz->reversals < BUZZ_REVERSALS;
    buzz->direction = direction;
    buzz->ticks = 0;
  }
  if (buzz->direction && ++buzz->ticks > LONGEST_BUZZ_TICKS) buzz->reversals = buzz->direction = 0;
  return buzz->reversals == BUZZ_REVERSALS;
}

int32_t mr_swing_step(mr_swing *swing, mr_q16 torque, mr_q16 rate) {
  // a watt for a tick is a millijoule; the limits keep the product within 32 bits
  int32_t work = (mr_limit(torque, MR_TORQUE_CEILING) >> 8) * (mr_limit(rate, MR_MAX_SPEED) >> 8) >> 8;
  swing->stored = mr_clamp(swing->stored + work - LEAK_PER_TICK, 0, BUDGET);
  if (sways(&swing->sway, rate, work) || buzzes(&swing->buzz, torque)) return MR_FAULT_OSCILLATION;
  return swing->stored == BUDGET ? MR_FAULT_ENERGY : MR_FAULT_NONE;
}
