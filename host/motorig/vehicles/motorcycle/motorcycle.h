// The forces on a motorcycle that MuJoCo's linear joint springs and dampers do not give.
#pragma once
#include "wheel.h"

enum { MR_LINKAGE_TERMS = 7 };

typedef struct {
  int position, velocity;  // in qpos and qvel
} mr_joint;

typedef struct {  // pushes back with coefficient * excess^5
  double low, high, low_coefficient, high_coefficient;
} mr_stops;

typedef struct {
  double throttle, front_brake, rear_brake, steer_torque;
} mr_motorcycle_controls;

typedef struct {  // each field is a signal
  double steer_angle, steer_rate, fork_travel, swing_arm_angle;
  mr_wheel_report front, rear;
} mr_motorcycle_report;

typedef struct {
  mr_multibody tree;  // first, so that its force function can find the rest
  const mr_ground *ground;
  mr_wheel front, rear;
  mr_joint steer, fork, swing_arm, front_spin, rear_spin;
  mr_stops steer_stops, fork_stops, shock_stops;
  double fork_preload;
  double shock_length[MR_LINKAGE_TERMS];  // a polynomial in the swing arm's angle, constant first
  double shock_stiffness, shock_damping, shock_free_length;
  double aero_point[3], drag, lift, pitch_moment;  // each per (m/s)^2
  double max_drive_torque, max_power, front_brake_torque, rear_brake_torque;

  mr_motorcycle_controls controls;
  mr_motion_sensor sensor;
  mr_motorcycle_report *report;
} mr_motorcycle;

// Call after placing it.
void mr_motorcycle_start(mr_motorcycle *bike);

// Returns 0 if the state has diverged.
int mr_motorcycle_step(mr_motorcycle *bike, double dt);
