// The sensor board's whole tick. Zeroed memory is a board that has just booted.
#pragma once
#include "board.h"
#include "lever.h"

enum { MR_LEVERS = 4, MR_SWITCHES = 4, MR_FULL_PWM = 65535 };

typedef struct {  // mr_sensors_calibration, as an array
  int32_t format;
  mr_lever_config levers[MR_LEVERS];
} mr_lever_calibration;

typedef struct {
  int32_t ticks_different;
  bool closed;
} mr_switch;

typedef struct {
  mr_board board;  // first, so that the firmware can treat every role alike
  mr_sensors_config config;
  mr_lever_calibration calibration;
  mr_sensors_inputs injection;
  mr_sensors_effects effects;
  mr_lever levers[MR_LEVERS];
  mr_switch switches[MR_SWITCHES];
  int32_t effects_ticks_left;
  int32_t fault;  // latched until the next configuration
  bool configured;
} mr_sensors;

void mr_sensors_tick(mr_sensors *sensors, mr_sensors_io *io);
