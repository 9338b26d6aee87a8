// A board's end of the serial link. The main loop moves bytes and the tick, which interrupts it, moves frames.
// Each ring has one writer and one reader, so neither side needs a lock.
#pragma once
#include "frame.h"
#include "schema.h"

enum { MR_RING_BYTES = 1024 };

typedef struct {
  volatile uint32_t written, read;
  volatile uint8_t bytes[MR_RING_BYTES];
} mr_ring;

typedef struct {
  mr_ring incoming, outgoing;
  mr_parser parser;
  mr_frame received, sent;
  int32_t dropped;  // frames not sent because the host was not reading
} mr_link;

// From the main loop. Both return the number of bytes moved.
int32_t mr_link_receive(mr_link *link, const uint8_t *bytes, int32_t length);
int32_t mr_link_transmit(mr_link *link, uint8_t *bytes, int32_t capacity);

// From the tick. `mr_link_next` leaves the next frame in `received`.
bool mr_link_next(mr_link *link);
void mr_link_read(const mr_link *link, void *message, uint32_t size);
void mr_link_send(mr_link *link, uint8_t type, const void *message, uint32_t size, int32_t now_us);
void mr_link_greet(mr_link *link, int32_t role, int32_t boot_id, bool configured, int32_t now_us);
