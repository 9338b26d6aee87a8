// Looks for faults in what the handlebar board reads. It runs whether or not the motor is on; the guard acts on it.
#pragma once
#include "schema.h"

enum {
  MR_MAX_SPEED = 6 * 65536,  // rad/s
  MR_MAX_MISMATCH = 3431,    // 3 degrees
};

typedef struct {
  mr_q16 rate, supply;
  mr_q16 mismatch;  // rad between encoder and potentiometer
  int32_t pot;
  bool stop_open, driver_silent, sensor_wrong;
} mr_readings;

typedef struct {  // ticks for which each has been wrong
  int32_t pot, mismatch, supply_low, supply_high, stop, sensor;
} mr_monitor;

// The most urgent fault, or MR_FAULT_NONE.
int32_t mr_monitor_step(mr_monitor *monitor, const mr_handlebar_limits *limits, const mr_readings *readings);
