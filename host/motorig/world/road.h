// A road along evenly spaced stations, with a verge on either side.
#pragma once
#include "ground.h"

typedef struct {
  double x, y, z;
  double heading;
  double cross_slope;  // rise towards the left
  double left, right;  // m from the centre line to each edge
} mr_station;

typedef struct {
  mr_ground ground;
  const mr_station *stations;
  int count;
  int closed;
  double spacing;
  double verge_grip, verge_roughness;
} mr_road;

void mr_road_init(mr_road *road);
