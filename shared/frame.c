#include "frame.h"

enum { HEADER_BYTES = 8, CRC_BYTES = 2 };

// CRC-16/IBM-3740: polynomial 0x1021, starting from 0xFFFF. A byte at a time, without a table.
uint16_t mr_crc16(const uint8_t *bytes, int32_t length) {
  uint32_t crc = 0xFFFF;
  for (int32_t i = 0; i < length; i++) {
    uint32_t top = (crc >> 8 ^ bytes[i]) & 0xFF;
    top ^= top >> 4;
    crc = crc << 8 ^ top << 12 ^ top << 5 ^ top;
  }
  return (uint16_t)crc;
}

static void put16(uint8_t *at, uint32_t value) {
  at[0] = (uint8_t)value;
  at[1] = (uint8_t)(value >> 8);
}

static void put32(uint8_t *at, int32_t value) {
  put16(at, (uint32_t)value);
  put16(at + 2, (uint32_t)value >> 16);
}

static uint16_t get16(const uint8_t *at) { return (uint16_t)(at[0] | at[1] << 8); }

static int32_t get32(const uint8_t *at) { return (int32_t)(get16(at) | (uint32_t)get16(at + 2) << 16); }

int32_t mr_frame_encode(const mr_frame *frame, uint8_t *out) {
  if (frame->word_count > MR_MAX_WORDS) return 0;
  uint8_t *body = out + 1;
  body[0] = frame->type;
  body[1] = frame->word_count;
  put16(body + 2, frame->sequence);
  put32(body + 4, frame->time_us);
  int32_t length = HEADER_BYTES;
  for (int i = 0; i < frame->word_count; i++, length += 4) put32(body + length, frame->words[i]);
  put16(body + length, mr_crc16(body, length));

  // COBS in place: each zero, and the spare first byte, becomes the distance to the next zero
  int32_t end = 1 + length + CRC_BYTES, next_zero = end;
  out[0] = out[end] = 0;
  for (int32_t i = end - 1; i >= 0; i--) {
    if (out[i] == 0) {
      out[i] = (uint8_t)(next_zero - i);
      next_zero = i;
    }
  }
  return end + 1;
}

static bool decode(uint8_t *bytes, int32_t end, mr_frame *frame) {
  if (end >= MR_MAX_FRAME_BYTES) return false;
  int32_t zero = 0;
  while (zero < end) {
    int32_t distance = bytes[zero];
    bytes[zero] = 0;
    zero += distance;
  }
  if (zero != end) return false;

  const uint8_t *body = bytes + 1;
  int32_t length = end - 1 - CRC_BYTES;
  if (length != HEADER_BYTES + 4 * body[1]) return false;
  if (mr_crc16(body, length) != get16(body + length)) return false;

  frame->type = body[0];
  frame->word_count = body[1];
  frame->sequence = get16(body + 2);
  frame->time_us = get32(body + 4);
  for (int i = 0; i < frame->word_count; i++) frame->words[i] = get32(body + HEADER_BYTES + 4 * i);
  return true;
}

bool mr_parser_feed(mr_parser *parser, uint8_t byte, mr_frame *frame) {
  if (byte != 0) {
    if (parser->length < MR_MAX_FRAME_BYTES) parser->bytes[parser->length++] = byte;
    return false;
  }
  int32_t end = parser->length;
  parser->length = 0;
  if (end == 0) return false;  // padding
  bool valid = decode(parser->bytes, end, frame);
  if (!valid) mr_count(&parser->rejected);
  return valid;
}

int32_t mr_parser_scan(mr_parser *parser, const uint8_t *bytes, int32_t start, int32_t length, mr_frame *frame) {
  for (int32_t i = start; i < length; i++) {
    if (mr_parser_feed(parser, bytes[i], frame)) return i + 1;
  }
  return 0;
}
