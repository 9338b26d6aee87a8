#include "link.h"

#include <stddef.h>

enum { MIN_FRAME_BYTES = 12 };

static int32_t used(const mr_queue *queue) { return (uint8_t)(queue->written - queue->read); }

static mr_frame *newest(mr_queue *queue) { return &queue->frames[queue->written % MR_QUEUE_FRAMES]; }

static mr_frame *oldest(mr_queue *queue) { return &queue->frames[queue->read % MR_QUEUE_FRAMES]; }

// The barrier keeps the compiler from moving an index before its frame has been dealt with.
static void advance(volatile uint8_t *index) {
#ifdef __GNUC__
  __asm__ volatile("" ::: "memory");
#endif
  *index = (uint8_t)(*index + 1);
}

int32_t mr_link_receive(mr_link *link, const uint8_t *bytes, int32_t length) {
  mr_queue *queue = &link->incoming;
  if (length / MIN_FRAME_BYTES + 1 > MR_QUEUE_FRAMES - used(queue)) return 0;
  for (int32_t at = 0; (at = mr_parser_scan(&link->parser, bytes, at, length, newest(queue))) != 0;) {
    advance(&queue->written);
  }
  return length;
}

int32_t mr_link_transmit(mr_link *link, uint8_t *bytes, int32_t capacity) {
  mr_queue *queue = &link->outgoing;
  int32_t length = 0;
  for (; used(queue) && capacity - length >= MR_MAX_FRAME_BYTES; advance(&queue->read)) {
    length += mr_frame_encode(oldest(queue), bytes + length);
  }
  return length;
}

const mr_frame *mr_link_next(mr_link *link) {
  mr_queue *queue = &link->incoming;
  if (!used(queue)) return NULL;
  const mr_frame *frame = oldest(queue);
  advance(&queue->read);
  return frame;
}

void mr_link_send(mr_link *link, uint8_t type, const void *message, uint32_t size, int32_t now_us) {
  link->sequence++;
  if (used(&link->outgoing) == MR_QUEUE_FRAMES) {
    mr_count(&link->dropped);
    return;
  }
  mr_frame *frame = newest(&link->outgoing);
  frame->type = type;
  frame->word_count = (uint8_t)(size / 4);
  frame->sequence = link->sequence;
  frame->time_us = now_us;
  for (uint32_t i = 0; i < size / 4; i++) frame->words[i] = ((const int32_t *)message)[i];
  advance(&link->outgoing.written);
}

void mr_frame_read(const mr_frame *frame, void *message, uint32_t size) {
  int32_t *words = message;
  uint32_t wanted = size / 4, sent = frame->word_count < wanted ? frame->word_count : wanted;
  for (uint32_t i = 0; i < sent; i++) words[i] = frame->words[i];
  for (uint32_t i = sent; i < wanted; i++) words[i] = 0;
}
