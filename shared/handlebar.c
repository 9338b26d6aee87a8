#include "handlebar.h"

#include "coupling.h"

static bool is_configured(const mr_handlebar *board) { return board->has_limits && board->has_gains; }

static void take_limits(mr_handlebar *board) {
  if (mr_guard_is_driving(&board->guard)) return;
  mr_link_read(&board->link, &board->limits, sizeof board->limits);
  board->has_limits = true;
  board->steering = (mr_steering){0};  // its scales may have changed, so home again
}

static void take_arming(mr_handlebar *board, int32_t now_us) {
  if (!is_configured(board) || !mr_steering_is_homed(&board->steering) || mr_guard_is_driving(&board->guard)) return;
  mr_arm arm;
  mr_link_read(&board->link, &arm, sizeof arm);
  board->command = (mr_handlebar_command){0};
  mr_guard_arm(&board->guard, arm.nonce, now_us);
}

static void take_command(mr_handlebar *board, int32_t now_us) {
  mr_handlebar_command command;
  mr_link_read(&board->link, &command, sizeof command);
  if (mr_guard_accept(&board->guard, &board->limits, command.nonce, board->link.received.time_us, now_us)) {
    board->command = command;
  }
}

static void take_message(mr_handlebar *board, const mr_handlebar_io *io) {
  switch (board->link.received.type) {
    case MR_MSG_HELLO_REQUEST:
      mr_link_greet(&board->link, MR_ROLE_HANDLEBAR, io->boot_id, is_configured(board), io->time_us);
      break;
    case MR_MSG_HANDLEBAR_LIMITS: take_limits(board); break;
    case MR_MSG_HANDLEBAR_GAINS:
      mr_link_read(&board->link, &board->gains, sizeof board->gains);
      board->has_gains = true;
      break;
    case MR_MSG_ARM: take_arming(board, io->time_us); break;
    case MR_MSG_RELEASE: mr_guard_release(&board->guard, MR_FAULT_NONE); break;
    case MR_MSG_HANDLEBAR_COMMAND: take_command(board, io->time_us); break;
    default: break;  // from a newer host
  }
}

static void control_torque(mr_handlebar *board, mr_q16 request) {
  const mr_handlebar_gains *gains = &board->gains;
  const mr_pi_config pi = {gains->feed_forward, gains->kp, gains->ki_dt, gains->response};
  const mr_motor_config motor = {gains->resistance, gains->step_over_inductance, gains->torque_per_amp};
  int32_t *saturations = &board->saturations;

  // The estimator sees only the compensated share of the back-EMF, or the integral would make up the rest.
  mr_q16 back_emf = mr_narrow(mr_scale(board->steering.rate, gains->back_emf), saturations);
  mr_q16 voltage =
      mr_pi_step(&pi, &board->pi, request, board->estimator.torque, back_emf, board->limits.supply, saturations);
  for (int step = 0; step < MR_MOTOR_STEPS_PER_TICK; step++) {
    mr_motor_step(&motor, &board->estimator, voltage, back_emf, saturations);
  }
}

static void report(mr_handlebar *board, int32_t now_us) {
  mr_handlebar_status status = {
      .mode = board->guard.mode,
      .fault = board->guard.fault,
      .angle = board->steering.angle,
      .rate = board->steering.rate,
      .torque_request = board->guard.torque,
      .torque_estimate = board->estimator.torque,
      .current = board->estimator.current,
      .pi_error = board->pi.error,
      .pi_integral = mr_from_wide(board->pi.integral),
      .voltage = board->pi.voltage,
      .saturations = board->saturations,
      .link_rejected = board->link.parser.rejected,
      .link_dropped = board->link.dropped,
  };
  mr_link_send(&board->link, MR_MSG_HANDLEBAR_STATUS, &status, sizeof status, now_us);
}

void mr_handlebar_tick(mr_handlebar *board, mr_handlebar_io *io, uint8_t *driver_packet) {
  while (mr_link_next(&board->link)) take_message(board, io);

  mr_steering *bar = &board->steering;
  if (is_configured(board)) {
    mr_steering_step(&board->limits, board->gains.rate_smoothing, bar, io->encoder, io->pot, &board->saturations);
  }
  mr_q16 wanted = mr_coupling_torque(&board->gains, &board->command, bar->angle, bar->rate, &board->saturations);
  mr_q16 request = mr_guard_torque(&board->guard, &board->limits, wanted, io->time_us);

  bool driving = mr_guard_is_driving(&board->guard);
  if (driving) {
    control_torque(board, request);
  } else {
    board->pi = (mr_pi){0};
    board->estimator = (mr_motor){0};
  }
  int32_t duty = mr_limit(mr_scale(board->pi.voltage, board->limits.duty_per_volt), MR_SABERTOOTH_FULL_DUTY);
  mr_sabertooth_step(&board->driver, driving, duty, driver_packet);
  io->enable = driving;
  report(board, io->time_us);
}
