#include "euler.h"

enum { HALF = 1 << 30 };

static int32_t times(int32_t a, int32_t b) { return mr_limit((mr_multiply(a, b) + (1 << 14)) >> 15, INT32_MAX); }

// Bit by bit, since the Cortex-M0+ has no division.
static int32_t divided(int32_t top, int32_t bottom) {
  uint32_t rest = (uint32_t)(top < 0 ? -top : top), result = 0;
  if (bottom <= 0 || rest >= (uint32_t)bottom) return top < 0 ? -INT32_MAX : INT32_MAX;
  for (int bit = 0; bit < 31; bit++) {
    rest <<= 1;
    result = result << 1 | (rest >= (uint32_t)bottom);
    if (result & 1) rest -= (uint32_t)bottom;
  }
  return top < 0 ? -(int32_t)result : (int32_t)result;
}

// Taylor's series to the 11th power, over a quarter turn each way, is right to 6e-8.
static int32_t sine(uint32_t phase) {
  if (phase - HALF < 2u * HALF) phase = 2u * HALF - phase;
  int32_t x = mr_limit((int64_t)(int32_t)phase * 2, INT32_MAX), square = times(x, x);
  int32_t sum = 172272 - times(square, 3864);  // (pi / 2)^n / n!, times 2^30
  sum = 5026995 - times(square, sum);
  sum = 85569306 - times(square, sum);
  sum = 693598668 - times(square, sum);
  return times(x, 1686629713 - times(square, sum));
}

static int64_t computed(const mr_euler *model, const mr_euler_node *node) {
  int32_t a = model->values[node->a % MR_EULER_NODES], b = model->values[node->b % MR_EULER_NODES];
  if (node->operation == MR_EULER_PRODUCT) return times(a, b);
  if (node->operation == MR_EULER_GATE) return a > 0 ? b : 0;
  if (node->operation == MR_EULER_AFTER) return model->steps >= node->ka ? HALF : 0;
  int64_t first = mr_scale(a, node->ka);
  if (node->operation == MR_EULER_SINE) return sine((uint32_t)first + (uint32_t)node->kb);
  if (node->operation == MR_EULER_QUOTIENT) return divided(mr_limit(first, INT32_MAX), b);
  int64_t second = mr_scale(b, node->kb);
  if (node->operation == MR_EULER_SUM) return first + second;
  return (first < second) == (node->operation == MR_EULER_LESSER) ? first : second;
}

static int node_count(const mr_euler *model) {
  return model->node_count < MR_EULER_NODES ? model->node_count : MR_EULER_NODES;
}

static void evaluate(mr_euler *model) {
  for (int i = 0; i < node_count(model); i++) {
    const mr_euler_node *node = &model->nodes[i];
    if (node->operation == MR_EULER_STATE) {
      model->values[i] = mr_from_wide(model->integrators[i]);
    } else if (node->operation != MR_EULER_HELD) {
      model->values[i] = mr_limit(computed(model, node), INT32_MAX);  // the host gives these room enough
    }
  }
}

// The values stay as they are meanwhile, so that every rate belongs to the old state.
static void integrate(mr_euler *model) {
  for (int i = 0; i < node_count(model); i++) {
    const mr_euler_node *node = &model->nodes[i];
    if (node->operation != MR_EULER_STATE) continue;
    bool was_in_range = !model->saturations;
    mr_integrate(&model->integrators[i], model->values[node->a % MR_EULER_NODES], node->ka, &model->saturations);
    if (was_in_range && model->saturations) {
      model->first_saturated = (uint8_t)i;
      model->saturated_at_step = model->steps;
    }
  }
  mr_count(&model->steps);
}

void mr_euler_advance(mr_euler *model, int32_t steps) {
  evaluate(model);  // an input may have changed
  for (int32_t step = 0; step < steps; step++) {
    integrate(model);
    evaluate(model);
  }
}

void mr_euler_run(mr_euler *model, int32_t *words, int32_t word_count) {
  int width = model->output_count < MR_EULER_OUTPUTS ? model->output_count : MR_EULER_OUTPUTS;
  evaluate(model);
  for (; width && word_count >= width; word_count -= width) {
    for (int i = 0; i < width; i++) *words++ = model->values[model->outputs[i] % MR_EULER_NODES];
    mr_euler_advance(model, model->steps_per_row);
  }
}
