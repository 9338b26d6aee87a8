// Open country: a square grid of heights. Each cell is two triangles, split from its low x, y corner to the opposite one.
#pragma once
#include "ground.h"

typedef struct {
  mr_ground ground;
  const double *heights;  // a row for each y; beyond the grid, its edge carries on
  int columns, rows;
  double x, y, cell;  // the first node, and the distance between nodes
  double grip, roughness;
} mr_terrain;

void mr_terrain_init(mr_terrain *terrain);
int mr_terrain_nearest_node(const mr_terrain *terrain, double x, double y);
