// A wheel with a crowned tyre: where it touches the ground, how it slips, and the forces that follow.
#pragma once
#include "ground.h"
#include "magic_formula.h"
#include "multibody.h"

enum { MR_WHEEL_STATES = 2 };  // lagged slip and sideslip

typedef struct {  // each field is a signal, in z-up axes
  double load, slip, sideslip, camber, force_x, force_y, moment_z;
} mr_wheel_report;

typedef struct {
  int body, carrier;  // the wheel, and the body that holds its axle
  int first_state;    // in the tree's extra states
  double radius;      // under the static load
  double crown_radius, radial_stiffness, static_load;
  mr_magic_formula tyre;

  int hint;
  mr_surface surface;
  mr_wheel_report report;
} mr_wheel;

void mr_wheel_forces(mr_wheel *wheel, mr_multibody *tree, const mr_ground *ground);
