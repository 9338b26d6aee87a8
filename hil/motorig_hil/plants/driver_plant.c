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

static void report_supply(hil_driver *driver, double supply) {
  uint8_t *reply = driver->reply;
  unsigned tenths = (unsigned)(supply * 10 + 0.5);
  const uint8_t bytes[8] = {0xF0, 73, 0x10, 0, tenths & 127, tenths >> 7 & 127, driver->packet[4], driver->packet[5]};
  for (int i = 0; i < 8; i++) reply[i] = bytes[i];
  reply[3] = (uint8_t)checksum(reply, 3, 0x76, 7);
  unsigned sum = checksum(reply + 4, 4, 0x22F0, 14);
  reply[8] = sum & 127;
  reply[9] = sum >> 7 & 127;
  driver->reply_left = 10;
}

void hil_driver_receive(hil_driver *driver, uint8_t byte, double supply) {
  if (byte & 0x80) driver->length = 0;
  if (driver->length == 10) return;
  uint8_t *packet = driver->packet;
  packet[driver->length++] = byte;
  int payload = packet[1] == 41 ? 2 : 4;
  if (driver->length != payload + 6) return;
  driver->length = 10;
  if (packet[0] != 0xF0 || packet[3] != checksum(packet, 3, 0x76, 7) ||
      packet[payload + 4] + 128u * packet[payload + 5] != checksum(packet + 4, payload, 0x22F0, 14)) {
    driver->rejected_packets++;
  } else if (packet[1] == 41 && packet[2] == 0x10) {
    report_supply(driver, supply);
  } else {
    obey(driver);
  }
}

int hil_driver_transmit(hil_driver *driver) {
  return driver->reply_left ? driver->reply[10 - driver->reply_left--] : -1;
}

void hil_driver_wait(hil_driver *driver, double seconds) {
  driver->silent_s += seconds;
  if (driver->timeout_s > 0 && driver->silent_s > driver->timeout_s) driver->duty = 0;
}
