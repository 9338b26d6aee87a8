// Rill's TMeasy, with terms of our own for a motorcycle's large camber.
// A pair is the value at the nominal load and at twice that. Slopes, forces and moments are per newton of load.
#pragma once
#include "tyre.h"

typedef struct {
  double slope[2], peak_slip[2], peak_force[2], sliding_slip[2], sliding_force[2];
} mr_tmeasy_curve;

typedef struct {
  mr_tyre tyre;
  double nominal_load;
  mr_tmeasy_curve along, across;
  double trail[2], trail_zero_slip[2], trail_end_slip[2];  // the trail is in m

  // Camber gives a thrust, which combined slip reduces as it does the side force, and a twisting moment.
  double thrust[2], thrust_by_camber;
  double twist[2], twist_by_camber, twist_fading;
  // It also scales the curve across, by exp(a c + b c²). c is the camber, positive if the slip pushes the same way.
  double peak_force_by_camber[2], peak_slip_by_camber[2], slope_by_camber;  // the slope has only b
  // Each force feels the other direction's slip times exp(a + b s), where s is its own slip. Rill's has a = b = 0.
  double coupling_along[2], coupling_along_by_slip, coupling_across[2], coupling_across_by_slip;
} mr_tmeasy;

void mr_tmeasy_init(mr_tmeasy *model);
