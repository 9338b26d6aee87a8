// What keeps a motorcycle up when its rider's steering does not: the feet, and the assist for novices.
#pragma once
#include "multibody.h"

enum { MR_ASSIST_LEAN, MR_ASSIST_TORQUE, MR_STEER_HELD, MR_BALANCE_STATES };

typedef struct {
  mr_joint steer;
  int first_state;  // in the tree's extra states
  double weight;
  double toppling;      // N m per rad of lean, from gravity
  double roll_inertia;  // about the ground
  double flopping;      // N m per rad with which gravity turns the steering of a standing bike
  double steer_inertia, steer_friction;

  double feet, assist;  // the share of each, 0 to 1
  double grip;          // of the ground
} mr_balance;

// The share of the feet at this speed.
double mr_feet_down(double speed);

// Applies the rider's steer torque, and the help.
void mr_balance_forces(const mr_balance *balance, mr_multibody *tree, int frame_body, double steer_torque);
