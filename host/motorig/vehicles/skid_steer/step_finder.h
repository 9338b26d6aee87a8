// Finds the steps in the ground along a line. A wheel's own sample of the ground cannot tell it of an edge ahead.
#pragma once
#include "ground.h"

enum { MR_MAX_STEPS = 6 };

// Its riser is taken to be upright, and square to the line.
typedef struct {
  double nose[3], height;
  double upstairs[3];  // level, towards the upper tread
  double grip;
} mr_step;

// Such ground is a riser, which is met as part of a step.
int mr_is_riser(const mr_surface *surface);

// Looks from `from` for `length` along the level unit vector `way`. Returns how many it found.
int mr_find_steps(const mr_ground *ground, int *hint, const double *from, const double *way, double length, mr_step *steps);
