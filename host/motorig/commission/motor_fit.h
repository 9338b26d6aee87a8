// The model that `motorig identify` fits to a run: a delayed voltage on a winding, turning a bar with dry friction.
#pragma once

typedef struct {
  double resistance, inductance, back_emf, friction, inertia, delay, sensor_lag;  // at the bar, in SI units
} mr_fit_parameters;

// Starts from rest. Each voltage is held for a tick of 1 ms; angles and torques are those at the start of each.
void mr_fit_simulate(const mr_fit_parameters *parameters, const double *voltages, int ticks, double *angles,
                     double *torques);
