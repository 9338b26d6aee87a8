// One MuJoCo tree, stepped by RK4 together with states of our own, such as a tyre's lagged slip.
// MuJoCo's RK4 can reach our forces only through a callback that is global to the process, so we call its stages.
#pragma once

enum { MR_MAX_COORDINATES = 64, MR_MAX_EXTRA_STATES = 64 };

typedef void (*mr_mj_stage)(const void *model, void *data);

typedef struct mr_multibody mr_multibody;
struct mr_multibody {
  const void *model;
  void *data;
  mr_mj_stage mj_kinematics, mj_comPos, mj_makeM, mj_factorM, mj_fwdVelocity, mj_fwdAcceleration;
  void (*mj_integratePos)(const void *model, double *qpos, const double *qvel, double dt);
  int nq, nv, nbody;
  double *qpos, *qvel, *qacc_smooth, *qfrc_applied, *xfrc_applied, *xpos, *xmat, *xipos, *cvel, *subtree_com;

  // Adds to the applied forces, which start at zero, and sets `extra_rate`. It must change no state.
  void (*apply_forces)(mr_multibody *tree);
  int extra_count;
  double extra[MR_MAX_EXTRA_STATES], extra_rate[MR_MAX_EXTRA_STATES];
};

typedef struct {
  int position, velocity;  // in qpos and qvel
} mr_joint;

// What a rider on a body feels: the `vehicle/` signals that every vehicle has.
typedef struct {
  double position[3], attitude[3], speed;
  double specific_force[3], angular_rate[3], angular_acceleration[3];
} mr_body_motion;

typedef struct {
  int body;
  double head[3];      // in the body's frame
  double velocity[3];  // of the head, at the last update
  mr_body_motion *motion;
} mr_motion_sensor;

// Brings poses and velocities up to date. Call it after writing to qpos or qvel.
void mr_multibody_update(mr_multibody *tree);

// Sets qacc_smooth and extra_rate for the present state.
void mr_multibody_rates(mr_multibody *tree);

// Returns 0 if the state has diverged.
int mr_multibody_step(mr_multibody *tree, double dt);

// Of the body's material at a point of the world.
void mr_point_velocity(const mr_multibody *tree, int body, const double *point, double *velocity);
void mr_apply_at(mr_multibody *tree, int body, const double *point, const double *force, const double *torque);

// Accelerations are means over the `dt` since the last call. With a `dt` of 0 they are those of rest.
void mr_sense_motion(const mr_multibody *tree, mr_motion_sensor *sensor, double dt);
