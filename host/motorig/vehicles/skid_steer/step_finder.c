#include "step_finder.h"

#include "vector.h"

enum { BISECTIONS = 14 };
static const double SPACING = 0.08;      // m between samples; a tread must be longer
static const double LOWEST_STEP = 0.01;  // m

typedef struct {
  const mr_ground *ground;
  int *hint;
  vec3 from, way;
} line;

typedef struct {
  double along, height, slope, grip;
  int is_riser;
} sample;

int mr_is_riser(const mr_surface *surface) { return surface->normal[2] < 0.5; }

static sample sample_at(const line *path, double along) {
  vec3 point = vec_along(path->from, path->way, along);
  mr_surface surface;
  mr_ground_sample(path->ground, point.x, point.y, path->hint, &surface);
  double slope = -vec_dot(vec_load(surface.normal), path->way) / surface.normal[2];
  return (sample){along, surface.height, slope, surface.grip, mr_is_riser(&surface)};
}

// How far `other` is above the continuation of the ground at `base`.
static double rise_over(sample base, sample other) {
  return other.height - base.height - base.slope * (other.along - base.along);
}

static mr_step locate(const line *path, sample lower, sample upper) {
  double below = lower.along, height = rise_over(lower, upper);
  for (int i = 0; i < BISECTIONS; i++) {
    sample middle = sample_at(path, (below + upper.along) / 2);
    if (!middle.is_riser && rise_over(lower, middle) > height / 2) upper = middle;
    else below = middle.along;
  }
  mr_step step = {.height = height, .grip = upper.grip};
  vec_store(step.nose, vec_along(path->from, path->way, upper.along));
  step.nose[2] = upper.height;
  vec_store(step.upstairs, vec_scale(path->way, sign(upper.along - lower.along)));
  return step;
}

int mr_find_steps(const mr_ground *ground, int *hint, const double *from, const double *way, double length, mr_step *steps) {
  line path = {ground, hint, vec_load(from), vec_load(way)};
  int count = 0;
  sample last = {.is_riser = 1};
  for (double along = -SPACING; along < length + 2 * SPACING && count < MR_MAX_STEPS; along += SPACING) {
    sample next = sample_at(&path, along);
    if (next.is_riser) continue;
    // at a mere change of slope, each side is above the other's continuation, or each is below
    double up = rise_over(last, next), down = rise_over(next, last);
    if (!last.is_riser && up * down < 0 && fmin(fabs(up), fabs(down)) > LOWEST_STEP) {
      steps[count++] = up > 0 ? locate(&path, last, next) : locate(&path, next, last);
    }
    last = next;
  }
  return count;
}
