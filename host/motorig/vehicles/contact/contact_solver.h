// Steps a MuJoCo tree by Euler's method, with contacts and joint loads taken at the end of the step.
// Friction that peaks at 1 mm/s is a damper of about 7e5 N s/m, which no explicit step of useful length survives.
#pragma once
#include "contact_laws.h"
#include "ground.h"
#include "multibody.h"

enum { MR_SOLVER_SPEEDS = 16, MR_SOLVER_CONTACTS = 128, MR_SOLVER_LOADS = 16 };
enum { MR_ALONG, MR_ACROSS, MR_NORMAL };  // a contact's axes: the way it rolls, to the left, and out of the ground

typedef struct {
  double point[3], normal[3], depth;
  double grip;  // the ground's
} mr_touch;

typedef struct {
  double axes[3][3];
  double jacobian[3][MR_SOLVER_SPEEDS];  // the speed along each axis for a unit of each joint's speed
  mr_support support;
  const mr_friction *friction;
  double grip, cohesion;         // friction is its coefficient times (grip * normal force + cohesion)
  double force[3], velocity[3];  // along the axes, once the step is made
} mr_contact;

// A force of (bias - damping * speed) on one joint, within a limit: a spring and damper, a servo, or a brake.
typedef struct {
  int speed_index;
  double bias, damping, limit;
  double force;  // once the step is made
} mr_joint_load;

typedef struct {
  mr_multibody tree;
  void (*mj_jac)(const void *model, const void *data, double *linear, double *angular, const double *point, int body);
  void (*mj_mulM)(const void *model, const void *data, double *product, const double *vector);
  int contact_count, load_count;
  mr_contact contacts[MR_SOLVER_CONTACTS];
  mr_joint_load loads[MR_SOLVER_LOADS];
} mr_solver;

// Where a thin wheel is deepest in the ground, or nearest to it.
mr_touch mr_rim_touch(const mr_surface *below, const double *centre, const double *axle, double radius);

// For a hinge or slide in a tree whose root is on a free joint.
double mr_joint_position(const mr_solver *solver, int speed_index);

// Forgets the last step's contacts, loads and applied forces.
void mr_solver_begin(mr_solver *solver);

// The caller then sets the contact's support and friction.
mr_contact *mr_solver_add_contact(mr_solver *solver, int body, const mr_touch *touch, const double *axle);

// `stretch` is how far the joint is from where the spring would have it.
mr_joint_load *mr_solver_add_spring(mr_solver *solver, int speed_index, double stretch, double stiffness,
                                    double damping, double dt);
mr_joint_load *mr_solver_add_brake(mr_solver *solver, int speed_index, double torque);

// Returns 0 if the state has diverged.
int mr_solver_step(mr_solver *solver, double dt);
