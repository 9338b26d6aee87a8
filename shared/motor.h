// The winding of a DC motor, integrated by Euler's method: L di/dt = u - R i - e.
#pragma once
#include "fixed.h"

typedef struct {
  mr_coef resistance;            // ohm
  mr_coef step_over_inductance;  // A per V and step
  mr_coef torque_per_amp;        // N m per A
} mr_motor_config;

typedef struct {
  mr_wide integrator;
  mr_q16 current;  // A
  mr_q16 torque;   // N m
} mr_motor;

void mr_motor_step(const mr_motor_config *config, mr_motor *motor, mr_q16 voltage, mr_q16 back_emf,
                   int32_t *saturations);
