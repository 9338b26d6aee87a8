#include "multibody.h"

#include <string.h>

#include "vector.h"

static const double GRAVITY = 9.81, DIVERGED_SPEED = 1e4;

void mr_multibody_update(mr_multibody *tree) {
  tree->mj_kinematics(tree->model, tree->data);
  tree->mj_comPos(tree->model, tree->data);
  tree->mj_makeM(tree->model, tree->data);
  tree->mj_factorM(tree->model, tree->data);
  tree->mj_fwdVelocity(tree->model, tree->data);
}

void mr_multibody_rates(mr_multibody *tree) {
  memset(tree->qfrc_applied, 0, (size_t)tree->nv * sizeof(double));
  memset(tree->xfrc_applied, 0, (size_t)tree->nbody * 6 * sizeof(double));
  tree->apply_forces(tree);
  tree->mj_fwdAcceleration(tree->model, tree->data);
}

typedef struct {
  double position[MR_MAX_COORDINATES], velocity[MR_MAX_COORDINATES], extra[MR_MAX_EXTRA_STATES];
} state;

// Sets the tree to start + rate * dt, unless that has diverged: MuJoCo must never see such a state.
static int advance(mr_multibody *tree, const state *start, const state *rate, double dt) {
  for (int i = 0; i < tree->nv; i++) {
    if (!(fabs(start->velocity[i] + rate->velocity[i] * dt) < DIVERGED_SPEED)) return 0;
  }
  for (int i = 0; i < tree->extra_count; i++) {
    if (!isfinite(rate->extra[i])) return 0;
  }
  for (int i = 0; i < tree->nv; i++) tree->qvel[i] = start->velocity[i] + rate->velocity[i] * dt;
  for (int i = 0; i < tree->extra_count; i++) tree->extra[i] = start->extra[i] + rate->extra[i] * dt;
  memcpy(tree->qpos, start->position, (size_t)tree->nq * sizeof(double));
  tree->mj_integratePos(tree->model, tree->qpos, rate->position, dt);
  mr_multibody_update(tree);
  return 1;
}

int mr_multibody_step(mr_multibody *tree, double dt) {
  static const double weight[4] = {1 / 6.0, 1 / 3.0, 1 / 3.0, 1 / 6.0}, reach[4] = {0.5, 0.5, 1, 1};
  state start, rate, mean;
  memcpy(start.position, tree->qpos, (size_t)tree->nq * sizeof(double));
  for (int i = 0; i < tree->nv; i++) start.velocity[i] = tree->qvel[i], mean.position[i] = mean.velocity[i] = 0;
  for (int i = 0; i < tree->extra_count; i++) start.extra[i] = tree->extra[i], mean.extra[i] = 0;

  for (int stage = 0; stage < 4; stage++) {
    mr_multibody_rates(tree);
    for (int i = 0; i < tree->nv; i++) {
      mean.position[i] += weight[stage] * (rate.position[i] = tree->qvel[i]);
      mean.velocity[i] += weight[stage] * (rate.velocity[i] = tree->qacc_smooth[i]);
    }
    for (int i = 0; i < tree->extra_count; i++) mean.extra[i] += weight[stage] * (rate.extra[i] = tree->extra_rate[i]);
    if (!advance(tree, &start, stage < 3 ? &rate : &mean, reach[stage] * dt)) return 0;
  }
  return 1;
}

void mr_point_velocity(const mr_multibody *tree, int body, const double *point, double *velocity) {
  // MuJoCo gives each body's velocity at the mass centre of its tree, whose root is body 1
  const double *spatial = tree->cvel + 6 * body;
  vec3 arm = vec_sub(vec_load(point), vec_load(tree->subtree_com + 3));
  vec_store(velocity, vec_add(vec_load(spatial + 3), vec_cross(vec_load(spatial), arm)));
}

void mr_apply_at(mr_multibody *tree, int body, const double *point, const double *force, const double *torque) {
  double *applied = tree->xfrc_applied + 6 * body;
  vec3 moment = vec_cross(vec_sub(vec_load(point), vec_load(tree->xipos + 3 * body)), vec_load(force));
  vec_store(applied, vec_add(vec_load(applied), vec_load(force)));
  vec_store(applied + 3, vec_add(vec_load(applied + 3), vec_add(moment, vec_load(torque))));
}

void mr_sense_motion(const mr_multibody *tree, mr_motion_sensor *sensor, double dt) {
  mr_body_motion *motion = sensor->motion;
  const double *frame = tree->xmat + 9 * sensor->body, *origin = tree->xpos + 3 * sensor->body;
  double per_second = dt > 0 ? 1 / dt : 0, head[3], velocity[3];

  vec_store(motion->position, vec_load(origin));
  motion->attitude[0] = atan2(frame[7], frame[8]);
  motion->attitude[1] = asin(clamp(-frame[6], -1, 1));
  motion->attitude[2] = atan2(frame[3], frame[0]);
  mr_point_velocity(tree, sensor->body, origin, velocity);
  motion->speed = vec_dot(vec_load(velocity), frame_axis(frame, 0));

  vec_store(head, vec_add(vec_load(origin), frame_to_world(frame, vec_load(sensor->head))));
  mr_point_velocity(tree, sensor->body, head, velocity);
  vec3 force = vec_along((vec3){0, 0, GRAVITY}, vec_sub(vec_load(velocity), vec_load(sensor->velocity)), per_second);
  vec_store(motion->specific_force, frame_to_body(frame, force));
  vec_store(sensor->velocity, vec_load(velocity));

  vec3 rate = frame_to_body(frame, vec_load(tree->cvel + 6 * sensor->body));
  vec_store(motion->angular_acceleration, vec_scale(vec_sub(rate, vec_load(motion->angular_rate)), per_second));
  vec_store(motion->angular_rate, rate);
}
