// The sensor board's surroundings: four levers on an MCP3208, and the switches. Any field may be changed between ticks.
#pragma once
#include "wires.h"

typedef struct {
  double throttle, clutch, front_brake, rear_brake;  // 0 to 1
  int shift;
  bool starter;
} hil_hands;

typedef struct {
  hil_hands hands;
  bool run_switch;
  double rest[4], full[4];  // counts at each end
  double slack[4];          // the share of the travel that a hand takes up without thinking
  double noise;             // counts each way
  int spike_every;          // ticks between single samples at the top rail; 0 for none
  int32_t pinned[4];        // a fixed reading, as from a broken wire, or -1
  double fan, shaker;       // their duty, 0 to 1
  int ticks_since_spike;
  uint32_t seed;
} hil_levers;

// One tick. Returns what `hil_wires_step` does.
bool hil_levers_step(hil_levers *levers, hil_wires *wires);
