// The handlebar board's whole tick. Zeroed memory is a board that has just booted.
#pragma once
#include "guard.h"
#include "link.h"
#include "motor.h"
#include "pi.h"
#include "sabertooth.h"
#include "steering.h"

typedef struct {
  mr_link link;  // first, so that the firmware can treat every board as a link
  mr_handlebar_limits limits;
  mr_handlebar_gains gains;
  mr_handlebar_command command;
  mr_steering steering;
  mr_guard guard;
  mr_pi pi;
  mr_motor estimator;
  mr_sabertooth driver;
  int32_t saturations;
  bool has_limits, has_gains;
} mr_handlebar;

// Writes MR_SABERTOOTH_PACKET_BYTES to `driver_packet`.
void mr_handlebar_tick(mr_handlebar *board, mr_handlebar_io *io, uint8_t *driver_packet);
