// Decides what torque the motor may give. It starts off, and a fault holds it off until the next arming.
#pragma once
#include "schema.h"

// No message can lift these.
enum { MR_TORQUE_CEILING = 30 * 65536, MR_TIMEOUT_CEILING_US = 30000, MR_RELEASE_TICKS = 16 };

typedef struct {
  int32_t mode;
  int32_t fault;  // the first cause
  int32_t nonce;
  int32_t last_command_us;
  mr_q16 fade;    // rises from 0 to 1 after arming
  mr_q16 torque;  // N m, as last allowed
  int32_t release_ticks_left;
} mr_guard;

void mr_guard_arm(mr_guard *guard, int32_t nonce, int32_t now_us);
void mr_guard_release(mr_guard *guard, int32_t fault);
bool mr_guard_is_driving(const mr_guard *guard);

// Whether a command may be used. `echoed_us` is the newest board time that the host had seen when it sent it.
bool mr_guard_accept(mr_guard *guard, const mr_handlebar_limits *limits, int32_t nonce, int32_t echoed_us,
                     int32_t now_us);

// Call once a tick.
mr_q16 mr_guard_torque(mr_guard *guard, const mr_handlebar_limits *limits, mr_q16 wanted, int32_t now_us);
