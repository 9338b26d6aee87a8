// Turns a potentiometer's 12-bit readings into a travel from 0 to 1.
#pragma once
#include "fixed.h"

typedef struct {
  int32_t rest, full;  // readings at the two ends, in either order
  mr_q16 dead_zone;    // share of the travel ignored at each end
} mr_lever_config;

typedef struct {
  mr_wide smoothed;
  int32_t earlier[2];
  int32_t samples_out_of_band;
  bool started;
  bool broken;  // latched
} mr_lever;

// A broken lever reads 0.
mr_q16 mr_lever_step(const mr_lever_config *config, mr_coef smoothing, mr_lever *lever, int32_t reading);
