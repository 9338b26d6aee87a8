// One side's wheels, with or without a track round them. The track is a continuous band: it has no links of its own,
// but moves the surface of every wheel at one speed, and bridges the gaps between them on the edge of a step.
#pragma once
#include "contact_solver.h"
#include "soil.h"

enum { MR_MAX_WHEELS = 15, MR_MAX_ROLLERS = 4, MR_MAX_GEAR_CONTACTS = 32 };

// How any running gear meets the ground.
typedef struct {
  const mr_ground *ground;
  mr_penalty spring;  // of each wheel's mounting
  mr_friction friction;
  int soft;
  mr_soil soil;
} mr_footing;

typedef struct {
  double x, z, radius;  // in the carrier's axes
  double patch;         // m of the band that it presses on soil
  double shear;         // m by which the soil under it has been sheared
  double sinkage;
} mr_gear_wheel;

typedef struct {
  const mr_contact *contact;
  int wheel;
  double share_of_next;  // of its load, when it falls between two wheels
} mr_gear_contact;

typedef struct {
  int carrier;       // the body that holds the wheels
  int drive, hinge;  // in qvel: the sprocket, and the carrier's own joint or -1
  double drive_radius, y, width;
  int banded, wheel_count, roller_count;
  mr_gear_wheel wheels[MR_MAX_WHEELS];  // those on the ground's side, from the rear
  double mass_per_roller;               // of the band's upper run
  double *loads;                        // N along the carrier's z, on the wheels and then on the rollers
  int hint, contact_count;
  mr_gear_contact contacts[MR_MAX_GEAR_CONTACTS];
} mr_gear;

// Before the solver's step.
void mr_gear_touch(mr_gear *gear, const mr_footing *footing, mr_solver *solver);

// After it: sets the loads, and shears the soil.
void mr_gear_follow(mr_gear *gear, const mr_footing *footing, const mr_solver *solver, double dt);
