// The robot's own controller and motors: from a wanted speed and a heading error to a torque on each side.
#pragma once

typedef struct {
  double kp, ki, kd;
  double memory;  // s over which the integral fades
  double integral;
} mr_drive_pid;

typedef struct {
  double speed, heading_error, brake;
} mr_drive_orders;

typedef struct {
  mr_drive_pid speed_pid, heading_pid;  // their outputs are a force on each side
  double acceleration, slip_damping, radius;
  double max_torque, stall_torque, free_speed, idle_power;
  double wanted_speed, lagged_speed;
} mr_skid_drive;

void mr_drive_start(mr_skid_drive *drive, double speed);

// `spins` and `torques` are those of the left and right sprockets.
void mr_drive_step(mr_skid_drive *drive, mr_drive_orders orders, double speed, double yaw_rate, const double *spins,
                   double *torques, double dt);

// From the battery, which braking does not charge.
double mr_drive_power(const mr_skid_drive *drive, const double *spins, const double *torques);
