// A Sabertooth 2x32's channel 1, in packet serial with CRC at address 128.
#pragma once
#include <stdbool.h>
#include <stdint.h>

typedef struct {
  double duty;       // -1 to 1
  double timeout_s;  // 0: never, as from the factory
  double silent_s;
  bool freewheeling;
  int rejected_packets;
  int length;
  uint8_t packet[10];
  int reply_left;  // bytes
  uint8_t reply[10];
} hil_driver;

void hil_driver_receive(hil_driver *driver, uint8_t byte, double supply);
void hil_driver_wait(hil_driver *driver, double seconds);

// The next byte of its reply, or -1.
int hil_driver_transmit(hil_driver *driver);
