// A rigid hull that steers by driving its two sides apart, perhaps with front tracks on a hinge.
#pragma once
#include "running_gear.h"
#include "skid_drive.h"

// Each array runs left, right.
typedef struct {
  double torque[2], track_speed[2], sprocket_angle[2];
  double side_speed, sinkage, power, energy;
} mr_robot_report;

typedef struct {
  int hinge;  // in qvel, or -1 if there are no front tracks
  double stiffness, damping, max_torque;
  double target;  // of the joint, which turns nose down
} mr_front_servo;

typedef struct {
  mr_solver solver;
  mr_motion_sensor sensor;
  const mr_ground *ground;
  mr_robot_report *report;
  mr_footing footing;
  int gear_count;
  mr_gear gears[4];  // the left and right main ones come first
  mr_skid_drive drive;
  mr_front_servo front;
  double drag_torque, brake_torque;
} mr_robot;

// Call it after placing the tree.
void mr_robot_start(mr_robot *robot);

// Returns 0 if the state has diverged.
int mr_robot_step(mr_robot *robot, double speed, double heading_error, double brake, double dt);
