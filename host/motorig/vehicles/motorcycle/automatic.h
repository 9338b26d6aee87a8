// What a practised rider does with the gear lever and the clutch.
#pragma once
#include "powertrain.h"

// 1 to change up, -1 to change down, or 0.
int mr_automatic_shift(const mr_powertrain *drive, double throttle, double road_speed);

// How far to let the clutch in, 0 to 1. It also works the drive's throttle. `slip` is the engine's excess speed.
double mr_automatic_clutch(mr_powertrain *drive, double clutch_lever, double speed, double slip, double dt);

// Whether the engine runs fast enough for the clutch to stay in.
int mr_can_lock(const mr_engine *engine, double speed);
