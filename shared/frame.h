// Frames on a byte stream: type, word count, sequence number, time, words and CRC-16, COBS-encoded, then a zero.
#pragma once
#include "fixed.h"

// 60 words keep a frame within one COBS block.
enum { MR_MAX_WORDS = 60, MR_MAX_FRAME_BYTES = 252 };

typedef struct {
  uint8_t type;
  uint8_t word_count;
  uint16_t sequence;
  int32_t time_us;  // the board's clock; the host echoes the newest value that it has seen
  int32_t words[MR_MAX_WORDS];
} mr_frame;

typedef struct {
  int32_t rejected;  // frames dropped for their CRC, length or encoding
  int32_t length;
  uint8_t bytes[MR_MAX_FRAME_BYTES];
} mr_parser;

uint16_t mr_crc16(const uint8_t *bytes, int32_t length);

// Returns the number of bytes written, or 0 if the frame has too many words.
int32_t mr_frame_encode(const mr_frame *frame, uint8_t *out);

// True when this byte completes a valid frame.
bool mr_parser_feed(mr_parser *parser, uint8_t byte, mr_frame *frame);

// Feeds bytes from `start` until a frame is complete. Returns where to go on from, or 0 if the bytes ran out first.
int32_t mr_parser_scan(mr_parser *parser, const uint8_t *bytes, int32_t start, int32_t length, mr_frame *frame);
