// The sensor board's whole tick. Zeroed memory is a board that has just booted.
#pragma once
#include "lever.h"
#include "link.h"

typedef struct {
  mr_link link;  // first, so that the firmware can treat every board as a link
  mr_sensors_config config;
  mr_lever throttle, clutch, front_brake, rear_brake;
  int32_t fault;  // latched until the next configuration
  bool configured;
} mr_sensors;

void mr_sensors_tick(mr_sensors *board, mr_sensors_io *io);
