// Soft ground after Bekker and Janosi, as in Wong, "Theory of Ground Vehicles", chapter 2.
#pragma once
#include "contact_laws.h"

typedef struct {
  double n, kc, kphi;                // pressure = (kc / width + kphi) * sinkage^n
  double cohesion, tan_friction;     // shear strength = cohesion + pressure * tan_friction
  double shear_modulus;              // m of slip at which 63 % of that strength is reached
} mr_soil;

// What a shape bears when it has sunk by z: coefficient * z^exponent.
typedef struct {
  double coefficient, exponent;
} mr_bearing;

mr_bearing mr_plate_bearing(const mr_soil *soil, double width, double length);
mr_bearing mr_wheel_bearing(const mr_soil *soil, double width, double radius);

// The soil in series with a linear spring, which share `depth` between them. Also gives the soil's part.
mr_support mr_soil_support(mr_bearing bearing, const mr_penalty *spring, double depth, double *sinkage);

// The force that it takes to press a rut this wide and deep.
double mr_compaction_resistance(const mr_soil *soil, double width, double sinkage);

// The share of its strength that the soil gives after it has been sheared this far.
double mr_shear_share(const mr_soil *soil, double displacement);
