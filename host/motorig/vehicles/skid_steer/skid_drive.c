#include "skid_drive.h"

#include "vector.h"

static const double SPEED_LAG = 0.02;  // s, of the filter that differentiates the speed

// The derivative is the measurement's, so that a new order gives no kick.
static double pid_step(mr_drive_pid *pid, double error, double measured_rate, double limit, double dt) {
  double direct = pid->kp * error - pid->kd * measured_rate;
  int winds_up = fabs(direct + pid->integral) > limit && error * (direct + pid->integral) > 0;
  pid->integral += dt * ((winds_up ? 0 : pid->ki * error) - pid->integral / pid->memory);
  return clamp(direct + pid->integral, -limit, limit);
}

void mr_drive_start(mr_skid_drive *drive, double speed) {
  drive->wanted_speed = drive->lagged_speed = speed;
  drive->speed_pid.integral = drive->heading_pid.integral = 0;
}

void mr_drive_step(mr_skid_drive *drive, mr_drive_orders orders, double speed, double yaw_rate, const double *spins,
                   double *torques, double dt) {
  double released = 1 - orders.brake, most = drive->acceleration * dt, limit = drive->max_torque / drive->radius;
  drive->wanted_speed += clamp(released * orders.speed - drive->wanted_speed, -most, most);
  double acceleration = (speed - drive->lagged_speed) / SPEED_LAG;
  drive->lagged_speed += acceleration * dt;

  // turning has the first call on the motors
  double turn = pid_step(&drive->heading_pid, orders.heading_error, yaw_rate, limit, dt);
  double push = pid_step(&drive->speed_pid, drive->wanted_speed - speed, acceleration, limit - fabs(turn) / 2, dt);
  drive->speed_pid.integral *= released;
  // sheared soil is a spring between the tracks and the hull, on which the speed loop alone would swing
  push -= drive->slip_damping * (drive->radius * (spins[0] + spins[1]) / 2 - speed);
  for (int side = 0; side < 2; side++) {
    double wanted = released * drive->radius * clamp(side ? push + turn : push - turn, -limit, limit);
    double back_emf = spins[side] / drive->free_speed;
    torques[side] = clamp(wanted, drive->stall_torque * (-1 - back_emf), drive->stall_torque * (1 - back_emf));
  }
}

double mr_drive_power(const mr_skid_drive *drive, const double *spins, const double *torques) {
  double power = drive->idle_power, resistance = drive->free_speed / drive->stall_torque;  // W per (N m)^2
  for (int side = 0; side < 2; side++) power += fmax(torques[side] * (spins[side] + resistance * torques[side]), 0);
  return power;
}
