#include "contact_laws.h"

#include "vector.h"

static const double PI = 3.14159265358979323846;

mr_support mr_penalty_support(const mr_penalty *law, double depth) {
  if (depth <= 0) return (mr_support){0, 0, 0};
  double force = law->stiffness * (law->exponent == 1 ? depth : pow(depth, law->exponent));
  double engaged = depth < law->full_damping_depth ? depth / law->full_damping_depth : 1;
  return (mr_support){force, law->exponent * force / depth, law->damping * smooth_step(engaged)};
}

static double blend(const mr_friction *law, double from, double to, double past, double width, double *slope) {
  double share = past / width;
  *slope = (to - from) / width * (law->haversine ? PI / 2 * sin(PI * share) : 1);
  return from + (to - from) * (law->haversine ? (1 - cos(PI * share)) / 2 : share);
}

double mr_friction_coefficient(const mr_friction *law, double speed, double *slope) {
  if (speed < law->static_speed) return blend(law, 0, law->static_mu, speed, law->static_speed, slope);
  if (speed < law->kinetic_speed) {
    double width = law->kinetic_speed - law->static_speed;
    return blend(law, law->static_mu, law->kinetic_mu, speed - law->static_speed, width, slope);
  }
  *slope = 0;
  return law->kinetic_mu;
}
