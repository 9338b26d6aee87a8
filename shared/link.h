// A board's end of the serial link. The main loop turns bytes into frames and back, and the tick, which interrupts it,
// sees only whole frames: noise on the line cannot lengthen a tick. Each queue has one writer and one reader.
#pragma once
#include "frame.h"

enum { MR_QUEUE_FRAMES = 32 };

typedef struct {
  volatile uint8_t written, read;
  mr_frame frames[MR_QUEUE_FRAMES];
} mr_queue;

typedef struct {
  int32_t dropped;  // frames not sent because the host was not reading
  uint16_t sequence;
  mr_parser parser;
  mr_queue incoming, outgoing;
} mr_link;

// From the main loop. Both return the number of bytes moved. `receive` takes all or, if it may lack room, none.
int32_t mr_link_receive(mr_link *link, const uint8_t *bytes, int32_t length);
int32_t mr_link_transmit(mr_link *link, uint8_t *bytes, int32_t capacity);

// From the tick. A frame stays valid until the tick ends. Null when there are no more.
const mr_frame *mr_link_next(mr_link *link);
void mr_link_send(mr_link *link, uint8_t type, const void *message, uint32_t size, int32_t now_us);

// Copies a frame's words into a message. An older host sends fewer, and the rest are then zero.
void mr_frame_read(const mr_frame *frame, void *message, uint32_t size);
