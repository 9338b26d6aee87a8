// The handlebar: driver, motor, gearing, bar, the rider's arms, encoder and potentiometer. All at the bar's shaft.
#pragma once
#include "driver_plant.h"
#include "wires.h"

typedef struct {
  double supply, resistance, inductance, torque_per_amp;
  double inertia, friction, lock;
  double counts_per_rad, pot_per_rad, pot_centre;
  int enable_pin;

  // the rider: a push, and arms that resist being moved from where they hold the bar
  double muscle_torque, grip_angle, grip_stiffness, grip_damping;
  bool clamped;  // as on a dynamometer

  hil_driver driver;
  double current, torque, angle, rate;
} hil_bar;

// One tick: acts on the board's outputs, then sets its inputs.
void hil_bar_step(hil_bar *bar, hil_wires *wires);
