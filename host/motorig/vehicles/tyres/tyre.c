#include "tyre.h"

void mr_tyre_forces(const mr_tyre *tyre, const mr_tyre_input *inputs, mr_tyre_output *outputs, int count) {
  for (int i = 0; i < count; i++) {
    outputs[i] = (mr_tyre_output){0};
    if (inputs[i].load > 0 && inputs[i].grip > 0) tyre->forces(tyre, inputs + i, outputs + i);
  }
}

double mr_relaxation_length(const mr_tyre *tyre, double cornering_stiffness, double speed) {
  return cornering_stiffness * (tyre->relaxation[0] + (tyre->relaxation[1] + tyre->relaxation[2] * speed) * speed);
}
