// The spring and damper that join the real bar to the model's steering.
#pragma once
#include "schema.h"

// Torque on the bar. The model receives the reaction.
mr_q16 mr_coupling_torque(const mr_handlebar_gains *gains, const mr_handlebar_command *model, mr_q16 angle, mr_q16 rate,
                          int32_t *saturations);
