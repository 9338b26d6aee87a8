// Packet serial with CRC for a Sabertooth 2x32 at address 128, motor 1. At 115200 baud one packet fits in a tick.
#pragma once
#include "fixed.h"

enum { MR_SABERTOOTH_PACKET_BYTES = 10, MR_SABERTOOTH_FULL_DUTY = 2047 };

typedef struct {
  uint32_t ticks;
  bool driving;
} mr_sabertooth;

// Writes this tick's packet.
void mr_sabertooth_step(mr_sabertooth *driver, bool drive, int32_t duty, uint8_t *packet);
