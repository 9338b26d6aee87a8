// A body on four sprung struts, with a driven wheel on each. The front two struts steer.
#pragma once
#include "contact_solver.h"

typedef struct {
  int wheel;                        // its body
  int slide, spin, steer;           // in qvel; `steer` is -1 if the strut is fixed
  double stiffness, damping;        // of the strut
  int hint;
} mr_corner;

// Each array runs front left, front right, rear left, rear right.
typedef struct {
  double normal_force[4], friction_x[4], friction_y[4];  // means over the tick, in the wheel's axes
  double penetration[4], compression[4], wheel_angle[4], wheel_speed[4];
  double centre_of_mass[3], wheel_torque, steer_angle;
} mr_chassis_report;

typedef struct {
  mr_solver solver;
  mr_motion_sensor sensor;
  const mr_ground *ground;
  mr_chassis_report *report;
  mr_corner corners[4];
  mr_penalty tyre;
  mr_friction friction;
  double radius, travel, stop_stiffness;
  double steer_stiffness, steer_damping, max_steer_torque;
  int substeps;
} mr_chassis;

// Call it after placing the tree.
void mr_chassis_start(mr_chassis *chassis);

// The torques are each wheel's. Returns 0 if the state has diverged.
int mr_chassis_step(mr_chassis *chassis, double steer_angle, double drive_torque, double brake_torque, double dt);
