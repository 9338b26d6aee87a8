#include "link.h"

static uint32_t used(const mr_ring *ring) { return ring->written - ring->read; }

static bool push(mr_ring *ring, const uint8_t *bytes, uint32_t length) {
  if (length > MR_RING_BYTES - used(ring)) return false;
  uint32_t at = ring->written;
  for (uint32_t i = 0; i < length; i++) ring->bytes[at++ % MR_RING_BYTES] = bytes[i];
  ring->written = at;
  return true;
}

static uint8_t pop(mr_ring *ring) {
  uint32_t at = ring->read;
  uint8_t byte = ring->bytes[at % MR_RING_BYTES];
  ring->read = at + 1;
  return byte;
}

int32_t mr_link_receive(mr_link *link, const uint8_t *bytes, int32_t length) {
  return push(&link->incoming, bytes, (uint32_t)length) ? length : 0;
}

int32_t mr_link_transmit(mr_link *link, uint8_t *bytes, int32_t capacity) {
  int32_t length = 0;
  while (length < capacity && used(&link->outgoing)) bytes[length++] = pop(&link->outgoing);
  return length;
}

bool mr_link_next(mr_link *link) {
  while (used(&link->incoming)) {
    if (mr_parser_feed(&link->parser, pop(&link->incoming), &link->received)) return true;
  }
  return false;
}

void mr_link_read(const mr_link *link, void *message, uint32_t size) {
  // an older host sends fewer words
  int32_t *words = message;
  for (uint32_t i = 0; i < size / 4; i++) words[i] = i < link->received.word_count ? link->received.words[i] : 0;
}

void mr_link_send(mr_link *link, uint8_t type, const void *message, uint32_t size, int32_t now_us) {
  mr_frame *frame = &link->sent;
  frame->type = type;
  frame->word_count = (uint8_t)(size / 4);
  frame->sequence++;
  frame->time_us = now_us;
  for (int i = 0; i < frame->word_count; i++) frame->words[i] = ((const int32_t *)message)[i];

  uint8_t bytes[MR_MAX_FRAME_BYTES];
  if (!push(&link->outgoing, bytes, (uint32_t)mr_frame_encode(frame, bytes))) mr_count(&link->dropped);
}

void mr_link_greet(mr_link *link, int32_t role, int32_t boot_id, bool configured, int32_t now_us) {
  mr_hello hello = {.role = role, .protocol = MR_PROTOCOL, .boot_id = boot_id, .configured = configured};
  mr_link_send(link, MR_MSG_HELLO, &hello, sizeof hello, now_us);
}
