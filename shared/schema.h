// Generated from shared/schema.toml by tools/generate.py.
#pragma once
#include "fixed.h"

enum {
  MR_PROTOCOL = 1,
  MR_TICK_US = 1000,
};

enum {
  MR_ROLE_NONE = 0,
  MR_ROLE_HANDLEBAR = 1,
  MR_ROLE_SENSORS = 2,
};

enum {
  MR_MODE_DISARMED = 0,
  MR_MODE_ARMED = 1,
  MR_MODE_RELEASING = 2,
  MR_MODE_FAULTED = 3,
};

enum {
  MR_FAULT_NONE = 0,
  MR_FAULT_HOST_SILENT = 1,
  MR_FAULT_LEVER_WIRING = 2,
};

enum {
  MR_MSG_HELLO_REQUEST = 1,
  MR_MSG_HELLO = 2,
  MR_MSG_ARM = 3,
  MR_MSG_RELEASE = 4,
  MR_MSG_HANDLEBAR_LIMITS = 10,
  MR_MSG_HANDLEBAR_GAINS = 11,
  MR_MSG_HANDLEBAR_COMMAND = 12,
  MR_MSG_HANDLEBAR_STATUS = 13,
  MR_MSG_SENSORS_CONFIG = 20,
  MR_MSG_SENSORS_STATUS = 21,
};

typedef struct {
  int32_t role;
  int32_t protocol;
  int32_t boot_id;
  int32_t configured;
} mr_hello;

typedef struct {
  int32_t nonce;
} mr_arm;

typedef struct {
  mr_q16 max_torque;  // N m
  int32_t timeout_us;  // us
  mr_q16 fade_in_step;  // 1/tick
  mr_coef angle_per_count;  // rad
  mr_coef angle_per_pot_count;  // rad
  int32_t pot_centre;
  mr_q16 supply;  // V
  mr_coef duty_per_volt;  // 1/V
} mr_handlebar_limits;

typedef struct {
  mr_coef stiffness;  // N m/rad
  mr_coef damping;  // N m s/rad
  mr_coef rate_smoothing;  // 1/tick
  mr_coef resistance;  // ohm
  mr_coef step_over_inductance;  // A/V
  mr_coef torque_per_amp;  // N m/A
  mr_coef back_emf;  // V s/rad
  mr_coef feed_forward;  // V/N m
  mr_coef kp;  // V/N m
  mr_coef ki_dt;  // V/N m
  mr_coef response;  // 1/tick
} mr_handlebar_gains;

typedef struct {
  int32_t nonce;
  mr_q16 angle;  // rad
  mr_q16 rate;  // rad/s
  mr_q16 torque;  // N m
  mr_q16 coupling;
} mr_handlebar_command;

typedef struct {
  int32_t mode;
  int32_t fault;
  mr_q16 angle;  // rad
  mr_q16 rate;  // rad/s
  mr_q16 torque_request;  // N m
  mr_q16 torque_estimate;  // N m
  mr_q16 current;  // A
  mr_q16 pi_error;  // N m
  mr_q16 pi_integral;  // V
  mr_q16 voltage;  // V
  int32_t saturations;
  int32_t link_rejected;
  int32_t link_dropped;
} mr_handlebar_status;

typedef struct {
  int32_t throttle_rest;
  int32_t throttle_full;
  int32_t clutch_rest;
  int32_t clutch_full;
  int32_t front_brake_rest;
  int32_t front_brake_full;
  int32_t rear_brake_rest;
  int32_t rear_brake_full;
  mr_q16 dead_zone;
  mr_coef smoothing;  // 1/tick
} mr_sensors_config;

typedef struct {
  int32_t fault;
  mr_q16 throttle;
  mr_q16 clutch;
  mr_q16 front_brake;
  mr_q16 rear_brake;
  int32_t link_rejected;
  int32_t link_dropped;
} mr_sensors_status;

typedef struct {
  int32_t time_us;
  int32_t boot_id;
  int32_t encoder;
  int32_t pot;
  int32_t enable;
} mr_handlebar_io;

typedef struct {
  int32_t time_us;
  int32_t boot_id;
  int32_t throttle;
  int32_t clutch;
  int32_t front_brake;
  int32_t rear_brake;
} mr_sensors_io;
