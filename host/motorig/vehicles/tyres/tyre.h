// What a wheel needs from any tyre model. Each model begins with an mr_tyre, so wheels need not know which it is.
// Signs are those of Sharp, Evangelou and Limebeer (2004), with z down: positive sideslip or camber gives a force to
// the right, and a positive moment turns the wheel to the right.
#pragma once

typedef struct {
  double load, slip, sideslip, camber;
  double grip;  // scales the peak forces
} mr_tyre_input;

typedef struct {
  double Fx, Fy, Mz;
  double cornering_stiffness;
} mr_tyre_output;

typedef struct mr_tyre mr_tyre;
struct mr_tyre {
  void (*forces)(const mr_tyre *tyre, const mr_tyre_input *input, mr_tyre_output *output);  // load and grip are above 0
  double relaxation[3];  // the relaxation length over the cornering stiffness, as a polynomial in speed
};

void mr_tyre_forces(const mr_tyre *tyre, const mr_tyre_input *inputs, mr_tyre_output *outputs, int count);
double mr_relaxation_length(const mr_tyre *tyre, double cornering_stiffness, double speed);
