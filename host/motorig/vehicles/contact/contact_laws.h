// How hard the ground pushes back, and how well it grips.
#pragma once

// Chekin and Kukovinets, eq. 13. The linear law has an exponent of 1 and a full_damping_depth of 0.
typedef struct {
  double stiffness, damping, exponent, full_damping_depth;
} mr_penalty;

// A contact at one depth. The damper acts only while the depth grows.
typedef struct {
  double force;      // N, of the spring
  double stiffness;  // N/m, its slope
  double damping;    // N s/m
} mr_support;

// The coefficient rises from 0 to `static_mu` at `static_speed`, then falls to `kinetic_mu` at `kinetic_speed`:
// along straight lines (Chekin and Kukovinets, eq. 15) or haversines (Jayakumar et al., eqs. 1 and 2).
typedef struct {
  int haversine;
  double static_mu, kinetic_mu, static_speed, kinetic_speed;
} mr_friction;

mr_support mr_penalty_support(const mr_penalty *law, double depth);

// Also gives the coefficient's slope against the speed of sliding.
double mr_friction_coefficient(const mr_friction *law, double speed, double *slope);
