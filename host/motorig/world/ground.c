#include "ground.h"

#include <math.h>

void mr_surface_tilt(mr_surface *surface, double slope_x, double slope_y) {
  double up = 1 / sqrt(1 + slope_x * slope_x + slope_y * slope_y);
  surface->normal[0] = -slope_x * up;
  surface->normal[1] = -slope_y * up;
  surface->normal[2] = up;
}

static void sample_plane(const mr_ground *ground, double x, double y, int *hint, mr_surface *surface) {
  const mr_plane *plane = (const mr_plane *)ground;
  *hint = 0;
  *surface = (mr_surface){
      .height = plane->slope_x * x + plane->slope_y * y, .grip = plane->grip, .distance = x, .offset = y, .on_road = 1};
  mr_surface_tilt(surface, plane->slope_x, plane->slope_y);
}

void mr_plane_init(mr_plane *plane) { plane->ground.sample = sample_plane; }

void mr_ground_sample(const mr_ground *ground, double x, double y, int *hint, mr_surface *surface) {
  ground->sample(ground, x, y, hint, surface);
}
