// Everything that crosses a board's pins in one tick. micropython/shims/wires.py indexes the same words.
#pragma once
#include <stdint.h>

typedef struct {
  // towards the board
  int32_t time_us;
  int32_t encoder;       // quadrature edges, modulo 2^16
  int32_t adc[3];        // GP26 to GP28, 12 bits
  int32_t converter[8];  // the MCP3208's inputs, 12 bits
  int32_t pins_in;       // a bit for each GPIO
  // from the board
  int32_t pins_out;
  int32_t uart_length;
  uint8_t uart[16];
} hil_wires;
