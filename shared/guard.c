#include "guard.h"

static bool is_fresh(const mr_handlebar_limits *limits, int32_t time_us, int32_t now_us) {
  int32_t age = mr_elapsed_us(now_us, time_us);
  return age >= 0 && age <= mr_clamp(limits->timeout_us, 0, MR_TIMEOUT_CEILING_US);
}

bool mr_guard_is_driving(const mr_guard *guard) {
  return guard->mode == MR_MODE_ARMED || guard->mode == MR_MODE_RELEASING;
}

void mr_guard_arm(mr_guard *guard, int32_t nonce, int32_t now_us) {
  // a repeat of the last nonce is a replay, not a deliberate arming
  if (mr_guard_is_driving(guard) || nonce == guard->nonce) return;
  *guard = (mr_guard){.mode = MR_MODE_ARMED, .nonce = nonce, .last_command_us = now_us};
}

void mr_guard_release(mr_guard *guard, int32_t fault) {
  if (guard->mode != MR_MODE_ARMED) return;
  guard->mode = MR_MODE_RELEASING;
  guard->fault = fault;
  guard->release_ticks_left = MR_RELEASE_TICKS;
}

bool mr_guard_accept(mr_guard *guard, const mr_handlebar_limits *limits, int32_t nonce, int32_t echoed_us,
                     int32_t now_us) {
  if (guard->mode != MR_MODE_ARMED || nonce != guard->nonce || !is_fresh(limits, echoed_us, now_us)) return false;
  guard->last_command_us = now_us;
  return true;
}

mr_q16 mr_guard_torque(mr_guard *guard, const mr_handlebar_limits *limits, mr_q16 wanted, int32_t now_us) {
  if (!is_fresh(limits, guard->last_command_us, now_us)) mr_guard_release(guard, MR_FAULT_HOST_SILENT);

  if (guard->mode == MR_MODE_ARMED) {
    guard->fade = mr_clamp((int64_t)guard->fade + limits->fade_in_step, 0, MR_ONE);
    mr_q16 cap = mr_clamp(limits->max_torque, 0, MR_TORQUE_CEILING);
    guard->torque = (mr_q16)mr_multiply(mr_limit(wanted, cap), guard->fade);
  } else if (guard->mode == MR_MODE_RELEASING) {
    guard->torque -= guard->torque / guard->release_ticks_left;
    if (--guard->release_ticks_left == 0) guard->mode = guard->fault ? MR_MODE_FAULTED : MR_MODE_DISARMED;
  }
  return guard->torque;
}
