#include "driver_plant.h"

// Bit-serial, as a shift register would do it.
static unsigned checksum(const uint8_t *bytes, int count, unsigned taps, int width) {
  unsigned mask = (1u << width) - 1, shift_register = mask;
  for (int bit = 0; bit < 8 * count; bit++) {
    if (bit % 8 == 0) shift_register ^= bytes[bit / 8];
    shift_register = (shift_register >> 1) ^ (taps * (shift_register & 1));
  }
  return ~shift_register & mask;
}

static void obey(hil_driver *driver) {
  const uint8_t *packet = driver->packet;
  int value = (packet[4] + 128 * packet[5]) * (packet[2] & 1 ? -1 : 1), kind = packet[2] & 0x70;
  if (packet[1] != 40 || (packet[7] != 1 && packet[7] != '*')) return;
  if (kind == 0x40) driver->timeout_s = value > 0 ? value / 1000.0 : 0;
  if (kind == 0x00 && packet[6] == 'Q') driver->freewheeling = value > 0;
  if (kind == 0x00 && packet[6] == 'M') driver->duty = value > 2047 ? 1 : value < -2047 ? -1 : value / 2047.0;
  if (kind <= 0x10 && packet[6] == 'M') driver->silent_s = 0;
}

void hil_driver_receive(hil_driver *driver, uint8_t byte) {
  if (byte & 0x80) driver->length = 0;
  if (driver->length == 10) return;
  uint8_t *packet = driver->packet;
  packet[driver->length++] = byte;
  if (driver->length < 10) return;
  if (packet[0] == 0xF0 && packet[3] == checksum(packet, 3, 0x76, 7) &&
      packet[8] + 128u * packet[9] == checksum(packet + 4, 4, 0x22F0, 14)) {
    obey(driver);
  } else {
    driver->rejected_packets++;
  }
}

void hil_driver_wait(hil_driver *driver, double seconds) {
  driver->silent_s += seconds;
  if (driver->timeout_s > 0 && driver->silent_s > driver->timeout_s) driver->duty = 0;
}
