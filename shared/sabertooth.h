// Packet serial with CRC for a Sabertooth 2x32 at address 128, motor 1. At 115200 baud one packet fits in a tick.
#pragma once
#include "fixed.h"

enum { MR_SABERTOOTH_PACKET_BYTES = 10, MR_SABERTOOTH_BUFFER_BYTES = 16, MR_FULL_DUTY = 2047 };

typedef struct {
  int32_t duty;  // as last sent
  int32_t ticks_since_chore, ticks_since_reply;
  uint32_t chores;
  bool driving, replied;
  uint8_t reply_length, reply[MR_SABERTOOTH_PACKET_BYTES];
} mr_sabertooth;

// Writes this tick's packet and returns its length. Now and then that is a chore, and the duty waits a tick.
int32_t mr_sabertooth_send(mr_sabertooth *driver, bool drive, int32_t duty, uint8_t *packet);

// Call once a tick with what the driver has sent.
void mr_sabertooth_receive(mr_sabertooth *driver, const uint8_t *bytes, int32_t length);
bool mr_sabertooth_is_silent(const mr_sabertooth *driver);
