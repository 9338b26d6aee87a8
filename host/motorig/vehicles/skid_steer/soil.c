#include "soil.h"

#include <math.h>

enum { MAX_ITERATIONS = 12 };

static double modulus(const mr_soil *soil, double width) { return soil->kc / width + soil->kphi; }

mr_bearing mr_plate_bearing(const mr_soil *soil, double width, double length) {
  return (mr_bearing){width * length * modulus(soil, width), soil->n};
}

mr_bearing mr_wheel_bearing(const mr_soil *soil, double width, double radius) {
  return (mr_bearing){width * modulus(soil, width) * sqrt(2 * radius) * (3 - soil->n) / 3, soil->n + 0.5};
}

mr_support mr_soil_support(mr_bearing bearing, const mr_penalty *spring, double depth, double *sinkage) {
  // Newton's method on the logarithms, where the depth is convex in the force, so it falls straight to the answer
  double force = fmin(spring->stiffness * depth, bearing.coefficient * pow(depth, bearing.exponent)), power = 1;
  for (int i = 0; i < MAX_ITERATIONS; i++) {
    double deflection = force / spring->stiffness;
    *sinkage = pow(force / bearing.coefficient, 1 / bearing.exponent);
    double total = deflection + *sinkage;
    power = (deflection + *sinkage / bearing.exponent) / total;
    if (total < depth * (1 + 1e-6)) break;
    force *= pow(depth / total, 1 / power);
  }
  double stiffness = force / (power * depth);
  return (mr_support){force, stiffness, spring->damping * sqrt(stiffness / spring->stiffness)};  // the same damping ratio
}

double mr_compaction_resistance(const mr_soil *soil, double width, double sinkage) {
  return width * modulus(soil, width) * pow(sinkage, soil->n + 1) / (soil->n + 1);
}

double mr_shear_share(const mr_soil *soil, double displacement) { return 1 - exp(-displacement / soil->shear_modulus); }
