#include "sabertooth.h"

enum { ADDRESS_WITH_CRC = 0xF0, SET = 40, VALUE = 0x00, TIMEOUT = 0x40, NEGATIVE = 0x01 };
enum { FREEWHEEL_ON = 2048, FASTEST_RAMP = -16383, TIMEOUT_MS = 40, TICKS_BETWEEN_TIMEOUTS = 512 };

static uint32_t reflected_crc(const uint8_t *bytes, int length, uint32_t constant, uint32_t ones) {
  uint32_t crc = ones;
  for (int i = 0; i < length; i++) {
    crc ^= bytes[i];
    for (int bit = 0; bit < 8; bit++) crc = crc & 1 ? crc >> 1 ^ constant : crc >> 1;
  }
  return crc ^ ones;
}

static void put14(uint8_t *at, uint32_t value) {
  at[0] = value & 0x7F;
  at[1] = value >> 7 & 0x7F;
}

static void set(uint8_t *packet, uint8_t flags, uint8_t type, uint8_t channel, int32_t value) {
  packet[0] = ADDRESS_WITH_CRC;
  packet[1] = SET;
  packet[2] = value < 0 ? flags | NEGATIVE : flags;
  packet[3] = (uint8_t)reflected_crc(packet, 3, 0x76, 0x7F);
  put14(packet + 4, (uint32_t)(value < 0 ? -value : value));
  packet[6] = type;
  packet[7] = channel;
  put14(packet + 8, reflected_crc(packet + 4, 4, 0x22F0, 0x3FFF));
}

// Zero duty shorts the winding and brakes the bar; only freewheeling lets it go.
static void rest(uint32_t ticks, uint8_t *packet) {
  if (ticks % 4 == 0) set(packet, VALUE, 'Q', 1, FREEWHEEL_ON);
  else if (ticks % 4 == 1) set(packet, VALUE, 'M', 1, 0);
  else if (ticks % 4 == 2) set(packet, TIMEOUT, 'M', '*', TIMEOUT_MS);
  else set(packet, VALUE, 'R', '*', FASTEST_RAMP);
}

void mr_sabertooth_step(mr_sabertooth *driver, bool drive, int32_t duty, uint8_t *packet) {
  driver->ticks = drive == driver->driving ? driver->ticks + 1 : 0;
  driver->driving = drive;
  if (!drive) rest(driver->ticks, packet);
  else if (driver->ticks == 0) set(packet, VALUE, 'Q', 1, 0);
  // the driver forgets its timeout when it loses power
  else if (driver->ticks % TICKS_BETWEEN_TIMEOUTS == 0) set(packet, TIMEOUT, 'M', '*', TIMEOUT_MS);
  else set(packet, VALUE, 'M', 1, mr_limit(duty, MR_SABERTOOTH_FULL_DUTY));
}
