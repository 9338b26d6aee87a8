#include "skid_robot.h"

#include <stddef.h>

#include "vector.h"

static void report_state(mr_robot *robot, double dt) {
  const mr_multibody *tree = &robot->solver.tree;
  mr_robot_report *report = robot->report;
  report->sinkage = 0;
  for (int side = 0; side < 2; side++) {
    const mr_gear *gear = &robot->gears[side];
    report->track_speed[side] = tree->qvel[gear->drive] * gear->drive_radius;
    report->sprocket_angle[side] = mr_joint_position(&robot->solver, gear->drive);
    for (int i = 0; i < gear->wheel_count; i++) report->sinkage += gear->wheels[i].sinkage / (2 * gear->wheel_count);
  }
  report->side_speed = vec_dot(vec_load(tree->qvel), frame_axis(tree->xmat + 9 * robot->sensor.body, 1));
  mr_sense_motion(tree, &robot->sensor, dt);
}

void mr_robot_start(mr_robot *robot) {
  robot->footing.ground = robot->ground;
  for (int i = 0; i < robot->gear_count; i++) {
    mr_gear *gear = &robot->gears[i];
    for (int j = 0; j < gear->wheel_count; j++) gear->wheels[j].shear = gear->wheels[j].sinkage = 0;
  }
  mr_multibody_update(&robot->solver.tree);
  report_state(robot, 0);
  mr_drive_start(&robot->drive, robot->sensor.motion->speed);
}

static const mr_joint_load *hold_front_tracks(mr_robot *robot, double dt) {
  const mr_front_servo *front = &robot->front;
  double error = mr_joint_position(&robot->solver, front->hinge) - front->target;
  mr_joint_load *servo = mr_solver_add_spring(&robot->solver, front->hinge, error, front->stiffness, front->damping, dt);
  servo->limit = front->max_torque;
  return servo;
}

int mr_robot_step(mr_robot *robot, double speed, double heading_error, double brake, double dt) {
  mr_solver *solver = &robot->solver;
  mr_robot_report *report = robot->report;
  const mr_body_motion *motion = robot->sensor.motion;
  double *speeds = solver->tree.qvel, spins[2] = {speeds[robot->gears[0].drive], speeds[robot->gears[1].drive]};
  mr_drive_orders orders = {speed, heading_error, brake};
  mr_drive_step(&robot->drive, orders, motion->speed, motion->angular_rate[2], spins, report->torque, dt);

  mr_solver_begin(solver);
  for (int side = 0; side < 2; side++) {
    solver->tree.qfrc_applied[robot->gears[side].drive] = report->torque[side];
    mr_solver_add_brake(solver, robot->gears[side].drive, robot->drag_torque + brake * robot->brake_torque);
  }
  const mr_joint_load *servo = robot->front.hinge < 0 ? NULL : hold_front_tracks(robot, dt);
  for (int i = 0; i < robot->gear_count; i++) mr_gear_touch(&robot->gears[i], &robot->footing, solver);
  if (!mr_solver_step(solver, dt)) return 0;
  for (int i = 0; i < robot->gear_count; i++) mr_gear_follow(&robot->gears[i], &robot->footing, solver, dt);

  report->power = mr_drive_power(&robot->drive, spins, report->torque);
  if (servo) report->power += fmax(servo->force * speeds[servo->speed_index], 0);
  report->energy += report->power * dt;
  report_state(robot, dt);
  return 1;
}
