#include "road.h"

#include <math.h>

static int following(const mr_road *road, int index) { return (index + 1) % road->count; }

static double ahead_of(const mr_station *station, double x, double y) {
  return (x - station->x) * cos(station->heading) + (y - station->y) * sin(station->heading);
}

static int nearest_station(const mr_road *road, double x, double y) {
  int nearest = 0;
  double least = INFINITY;
  for (int i = 0; i < road->count; i++) {
    double dx = x - road->stations[i].x, dy = y - road->stations[i].y;
    if (dx * dx + dy * dy < least) least = dx * dx + dy * dy, nearest = i;
  }
  return nearest;
}

// Walks to the stretch whose two cross-sections enclose the point, and says how far along that stretch it is.
static double locate(const mr_road *road, double x, double y, int *index) {
  int last = road->closed ? road->count - 1 : road->count - 2;
  int i = *index < 0 ? nearest_station(road, x, y) : *index;
  if (i > last) i = last;
  double past_start = 0, past_end = 0;
  for (int steps = 0; steps < road->count; steps++) {
    past_start = ahead_of(&road->stations[i], x, y);
    past_end = ahead_of(&road->stations[following(road, i)], x, y);
    if (past_start < 0 && (road->closed || i > 0)) i = i > 0 ? i - 1 : last;
    else if (past_start >= 0 && past_end > 0 && (road->closed || i < last)) i = following(road, i);
    else break;
  }
  *index = i;
  return past_start > past_end ? past_start / (past_start - past_end) : 0;
}

static double between(double a, double b, double share) { return a + (b - a) * share; }

static void sample_road(const mr_ground *ground, double x, double y, int *hint, mr_surface *surface) {
  const mr_road *road = (const mr_road *)ground;
  double along = locate(road, x, y, hint), share = fmin(fmax(along, 0), 1);
  const mr_station *a = &road->stations[*hint], *b = &road->stations[following(road, *hint)];
  double forward_x = (b->x - a->x) / road->spacing, forward_y = (b->y - a->y) / road->spacing;
  double offset = (y - a->y) * forward_x - (x - a->x) * forward_y;
  double on_paving = fmin(fmax(offset, -between(a->right, b->right, share)), between(a->left, b->left, share));
  double cross_slope = between(a->cross_slope, b->cross_slope, share);

  surface->distance = (*hint + along) * road->spacing;
  surface->offset = offset;
  surface->on_road = on_paving == offset;
  surface->height = between(a->z, b->z, share) + cross_slope * on_paving;
  surface->grip = surface->on_road ? 1 : road->verge_grip;
  surface->roughness = surface->on_road ? 0 : road->verge_roughness;
  double rise = share == along ? (b->z - a->z + (b->cross_slope - a->cross_slope) * on_paving) / road->spacing : 0;
  double side_rise = surface->on_road ? cross_slope : 0;
  mr_surface_tilt(surface, rise * forward_x - side_rise * forward_y, rise * forward_y + side_rise * forward_x);
}

void mr_road_init(mr_road *road) { road->ground.sample = sample_road; }
