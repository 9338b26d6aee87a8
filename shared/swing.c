#include "swing.h"

#include "guard.h"
#include "monitor.h"

enum { MILLIJOULE = 256, BUDGET = 10000 * MILLIJOULE, LEAK_PER_TICK = 10 * MILLIJOULE };
enum { FAST = 2 * MR_ONE, LONGEST_SWING_TICKS = 300 };

static void begin_swing(mr_swing *swing, int32_t direction) {
  for (int i = 2; i > 0; i--) {
    swing->peak[i] = swing->peak[i - 1];
    swing->work[i] = swing->work[i - 1];
  }
  swing->peak[0] = swing->work[0] = swing->ticks = 0;
  swing->direction = direction;
}

int32_t mr_swing_step(mr_swing *swing, mr_q16 torque, mr_q16 rate) {
  // a watt for a tick is a millijoule; the limits keep the product within 32 bits
  int32_t work = (mr_limit(torque, MR_TORQUE_CEILING) / 256) * (mr_limit(rate, MR_MAX_SPEED) / 256) / 256;
  swing->stored = mr_clamp(swing->stored + work - LEAK_PER_TICK, 0, BUDGET);

  mr_q16 speed = mr_abs(rate);
  int32_t direction = rate > 0 ? 1 : -1;
  if (speed > FAST && direction != swing->direction) begin_swing(swing, direction);
  if (swing->direction) {
    swing->work[0] += work;
    if (direction == swing->direction && speed > swing->peak[0]) swing->peak[0] = speed;
    if (++swing->ticks > LONGEST_SWING_TICKS) *swing = (mr_swing){.stored = swing->stored};
  }

  bool returned = swing->peak[2] && swing->peak[0] > swing->peak[2] - swing->peak[2] / 16;
  if (returned && swing->work[0] + swing->work[1] + swing->work[2] > 0) return MR_FAULT_OSCILLATION;
  return swing->stored == BUDGET ? MR_FAULT_ENERGY : MR_FAULT_NONE;
}
