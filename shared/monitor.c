#include "monitor.h"

#include "analogue.h"

// Long enough to ignore a spike or a bouncing contact.
enum { PATIENCE_TICKS = 4 };

int32_t mr_monitor_step(mr_monitor *monitor, const mr_handlebar_limits *limits, const mr_readings *readings) {
  bool pot = mr_persists(&monitor->pot, !mr_is_in_band(readings->pot), PATIENCE_TICKS);
  bool mismatch = mr_persists(&monitor->mismatch, mr_abs(readings->mismatch) > MR_MAX_MISMATCH, PATIENCE_TICKS);
  bool low = mr_persists(&monitor->supply_low, readings->supply < limits->lowest_supply, PATIENCE_TICKS);
  bool high = mr_persists(&monitor->supply_high, readings->supply > limits->highest_supply, PATIENCE_TICKS);
  bool stop = mr_persists(&monitor->stop, readings->stop_open, PATIENCE_TICKS);
  bool sensor = mr_persists(&monitor->sensor, readings->sensor_wrong, PATIENCE_TICKS);

  // those that cut come first, and a cause comes before its consequence
  if (pot) return MR_FAULT_POT_WIRING;
  if (mismatch) return MR_FAULT_ENCODER_MISMATCH;
  if (mr_abs(readings->rate) > MR_MAX_SPEED) return MR_FAULT_OVERSPEED;
  if (low) return MR_FAULT_SUPPLY_LOW;
  if (high) return MR_FAULT_SUPPLY_HIGH;
  if (readings->driver_silent) return MR_FAULT_DRIVER_SILENT;
  if (stop) return MR_FAULT_STOP_SWITCH;
  return sensor ? MR_FAULT_FEEDBACK_SENSOR : MR_FAULT_NONE;
}
