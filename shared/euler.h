// A model for the Euler method, as a list of nodes that the host has put together from building blocks.
// Each value is a fraction of its own range, so a motor's current and its acceleration both get all 31 bits.
#pragma once
#include "fixed.h"

enum { MR_EULER_NODES = 128, MR_EULER_OUTPUTS = 16 };

typedef enum {
  MR_EULER_HELD,      // a constant or an input
  MR_EULER_STATE,     // grows by a * ka in each step
  MR_EULER_SUM,       // a * ka + b * kb
  MR_EULER_LESSER,    // of a * ka and b * kb
  MR_EULER_GREATER,   // of a * ka and b * kb
  MR_EULER_PRODUCT,   // a * b
  MR_EULER_QUOTIENT,  // a * ka / b, for a positive b
  MR_EULER_SINE,      // of a * ka + kb, where 2^32 is a turn; 2^30 is one
  MR_EULER_GATE,      // b if a is positive, or else zero
  MR_EULER_AFTER,     // 2^30 from step ka on
} mr_euler_operation;

typedef struct {
  uint8_t operation, a, b, unused;
  mr_coef ka, kb;
} mr_euler_node;

// The layout is the same on every processor, so the host sends it to a board as bytes.
typedef struct {
  mr_wide integrators[MR_EULER_NODES];
  mr_euler_node nodes[MR_EULER_NODES];
  int32_t values[MR_EULER_NODES];
  uint8_t outputs[MR_EULER_OUTPUTS];
  uint8_t node_count, output_count, first_saturated, unused;
  int32_t steps_per_row, steps, saturations, saturated_at_step, padding;
} mr_euler;

// Afterwards every value belongs to the new state.
void mr_euler_advance(mr_euler *model, int32_t steps);

// Fills `words` with whole rows of the outputs, advancing after each.
void mr_euler_run(mr_euler *model, int32_t *words, int32_t word_count);
