#include "terrain.h"

#include <math.h>

static double within(double position, int nodes) { return fmin(fmax(position, 0), nodes - 1); }

int mr_terrain_nearest_node(const mr_terrain *terrain, double x, double y) {
  int column = (int)(within((x - terrain->x) / terrain->cell, terrain->columns) + 0.5);
  int row = (int)(within((y - terrain->y) / terrain->cell, terrain->rows) + 0.5);
  return row * terrain->columns + column;
}

static void sample_terrain(const mr_ground *ground, double x, double y, int *hint, mr_surface *surface) {
  const mr_terrain *terrain = (const mr_terrain *)ground;
  double east = (x - terrain->x) / terrain->cell, north = (y - terrain->y) / terrain->cell;
  double u = within(east, terrain->columns), v = within(north, terrain->rows);
  int column = (int)fmin(u, terrain->columns - 2), row = (int)fmin(v, terrain->rows - 2);
  const double *south_pair = terrain->heights + row * terrain->columns + column;
  const double *north_pair = south_pair + terrain->columns;
  int below_diagonal = u - column > v - row;
  double rise_x = below_diagonal ? south_pair[1] - south_pair[0] : north_pair[1] - north_pair[0];
  double rise_y = below_diagonal ? north_pair[1] - south_pair[1] : north_pair[0] - south_pair[0];

  *hint = 0;
  *surface = (mr_surface){.height = south_pair[0] + rise_x * (u - column) + rise_y * (v - row),
                          .grip = terrain->grip,
                          .roughness = terrain->roughness,
                          .distance = x,
                          .offset = y};
  mr_surface_tilt(surface, u == east ? rise_x / terrain->cell : 0, v == north ? rise_y / terrain->cell : 0);
}

void mr_terrain_init(mr_terrain *terrain) { terrain->ground.sample = sample_terrain; }
