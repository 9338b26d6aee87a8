#include "motorcycle.h"

#include "vector.h"

// rad/s. Below this a brake is viscous, which keeps a locked wheel within reach of a 1 ms step.
static const double BRAKE_GRAB_SPIN = 1.5;

static double fifth_power(double x) { return x * x * x * x * x; }

static double stop_force(const mr_stops *stops, double position) {
  return stops->low_coefficient * fifth_power(fmax(stops->low - position, 0)) -
         stops->high_coefficient * fifth_power(fmax(position - stops->high, 0));
}

static void apply_suspension(mr_motorcycle *bike) {
  mr_multibody *tree = &bike->tree;
  double travel = tree->qpos[bike->fork.position];
  tree->qfrc_applied[bike->fork.velocity] += stop_force(&bike->fork_stops, travel) - bike->fork_preload;

  double angle = tree->qpos[bike->swing_arm.position], length = 0, leverage = 0;
  for (int i = MR_LINKAGE_TERMS - 1; i >= 0; i--) {
    leverage = leverage * angle + length;
    length = length * angle + bike->shock_length[i];
  }
  double force = bike->shock_stiffness * (bike->shock_free_length - length) + stop_force(&bike->shock_stops, length) -
                 bike->shock_damping * leverage * tree->qvel[bike->swing_arm.velocity];
  tree->qfrc_applied[bike->swing_arm.velocity] += force * leverage;
}

static void apply_air(mr_motorcycle *bike) {
  mr_multibody *tree = &bike->tree;
  int body = bike->sensor.body;
  const double *frame = tree->xmat + 9 * body;
  double point[3], velocity[3], force[3], torque[3];
  vec_store(point, vec_add(vec_load(tree->xpos + 3 * body), frame_to_world(frame, vec_load(bike->aero_point))));
  mr_point_velocity(tree, body, point, velocity);
  double speed = vec_dot(vec_load(velocity), frame_axis(frame, 0)), squared = speed * fabs(speed);
  vec_store(force, frame_to_world(frame, (vec3){-bike->drag * squared, 0, bike->lift * squared}));
  vec_store(torque, vec_scale(frame_axis(frame, 1), -bike->pitch_moment * squared));
  mr_apply_at(tree, body, point, force, torque);
}

static void apply_brake(mr_multibody *tree, mr_joint spin, double torque) {
  tree->qfrc_applied[spin.velocity] -= torque * clamp(tree->qvel[spin.velocity] / BRAKE_GRAB_SPIN, -1, 1);
}

static void apply_drive(mr_motorcycle *bike) {
  mr_multibody *tree = &bike->tree;
  double spin = fmax(tree->qvel[bike->rear_spin.velocity], 1);
  double torque = bike->controls.throttle * fmin(bike->max_drive_torque, bike->max_power / spin);

  // the engine is on the frame, so the reaction passes the swing arm by
  tree->qfrc_applied[bike->rear_spin.velocity] += torque;
  tree->qfrc_applied[bike->swing_arm.velocity] += torque;
}

static void apply_forces(mr_multibody *tree) {
  mr_motorcycle *bike = (mr_motorcycle *)tree;
  mr_wheel_forces(&bike->front, tree, bike->ground);
  mr_wheel_forces(&bike->rear, tree, bike->ground);
  apply_suspension(bike);
  apply_air(bike);
  apply_drive(bike);
  apply_brake(tree, bike->front_spin, bike->controls.front_brake * bike->front_brake_torque);
  apply_brake(tree, bike->rear_spin, bike->controls.rear_brake * bike->rear_brake_torque);
  tree->qfrc_applied[bike->steer.velocity] +=
      bike->controls.steer_torque + stop_force(&bike->steer_stops, tree->qpos[bike->steer.position]);
}

static void report(mr_motorcycle *bike, double dt) {
  const mr_multibody *tree = &bike->tree;
  mr_sense_motion(tree, &bike->sensor, dt);
  *bike->report = (mr_motorcycle_report){
      .steer_angle = tree->qpos[bike->steer.position],
      .steer_rate = tree->qvel[bike->steer.velocity],
      .fork_travel = tree->qpos[bike->fork.position],
      .swing_arm_angle = tree->qpos[bike->swing_arm.position],
      .front = bike->front.report,
      .rear = bike->rear.report,
  };
}

void mr_motorcycle_start(mr_motorcycle *bike) {
  bike->tree.apply_forces = apply_forces;
  bike->tree.extra_count = 2 * MR_WHEEL_STATES;
  bike->rear.first_state = MR_WHEEL_STATES;
  mr_multibody_update(&bike->tree);
  mr_multibody_rates(&bike->tree);
  report(bike, 0);
}

int mr_motorcycle_step(mr_motorcycle *bike, double dt) {
  if (!mr_multibody_step(&bike->tree, dt)) return 0;
  report(bike, dt);
  return 1;
}
