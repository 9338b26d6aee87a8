// The winding's temperature, as a first-order lag behind its losses.
#pragma once
#include "schema.h"

typedef struct {
  mr_wide state;
  mr_q16 rise;        // K above the room
  mr_q16 resistance;  // as a multiple of the cold winding's
  mr_q16 derated;     // N m that the winding can take now
} mr_thermal;

void mr_thermal_step(const mr_handlebar_limits *limits, mr_thermal *thermal, mr_q16 torque, int32_t *saturations);
