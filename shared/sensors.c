#include "sensors.h"

static void take_message(mr_sensors *board, const mr_sensors_io *io) {
  if (board->link.received.type == MR_MSG_HELLO_REQUEST) {
    mr_link_greet(&board->link, MR_ROLE_SENSORS, io->boot_id, board->configured, io->time_us);
  } else if (board->link.received.type == MR_MSG_SENSORS_CONFIG) {
    mr_link_read(&board->link, &board->config, sizeof board->config);
    board->throttle = board->clutch = board->front_brake = board->rear_brake = (mr_lever){0};
    board->fault = MR_FAULT_NONE;
    board->configured = true;
  }
}

static mr_q16 travel(mr_sensors *board, mr_lever *lever, int32_t rest, int32_t full, int32_t reading) {
  const mr_lever_config config = {rest, full, board->config.dead_zone, board->config.smoothing};
  mr_q16 result = mr_lever_step(&config, lever, reading);
  if (lever->broken) board->fault = MR_FAULT_LEVER_WIRING;
  return result;
}

void mr_sensors_tick(mr_sensors *board, mr_sensors_io *io) {
  while (mr_link_next(&board->link)) take_message(board, io);

  const mr_sensors_config *ends = &board->config;
  mr_sensors_status status = {
      .throttle = travel(board, &board->throttle, ends->throttle_rest, ends->throttle_full, io->throttle),
      .clutch = travel(board, &board->clutch, ends->clutch_rest, ends->clutch_full, io->clutch),
      .front_brake = travel(board, &board->front_brake, ends->front_brake_rest, ends->front_brake_full, io->front_brake),
      .rear_brake = travel(board, &board->rear_brake, ends->rear_brake_rest, ends->rear_brake_full, io->rear_brake),
      .link_rejected = board->link.parser.rejected,
      .link_dropped = board->link.dropped,
  };
  status.fault = board->fault;
  if (status.fault) status.throttle = 0;
  mr_link_send(&board->link, MR_MSG_SENSORS_STATUS, &status, sizeof status, io->time_us);
}
