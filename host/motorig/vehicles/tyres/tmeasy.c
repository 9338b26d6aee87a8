#include "tmeasy.h"

#include "vector.h"

static const double LOCKED = 0.01;  // of the speed: the least rolling speed that slips are divided by
static const double FITTED_SLIP = 0.15, TINY_SLIP = 1e-12;

typedef struct {
  double slope, peak_slip, peak_force, sliding_slip, sliding_force;
} curve;

// `extra_load` is 0 at the nominal load and 1 at twice that.
static double at_load(const double pair[2], double extra_load) { return pair[0] + (pair[1] - pair[0]) * extra_load; }

static curve curve_at(const mr_tmeasy_curve *c, double extra_load, double grip) {
  return (curve){at_load(c->slope, extra_load), grip * at_load(c->peak_slip, extra_load),
                 grip * at_load(c->peak_force, extra_load), grip * at_load(c->sliding_slip, extra_load),
                 grip * at_load(c->sliding_force, extra_load)};
}

static curve cambered(const mr_tmeasy *t, curve c, double camber) {
  double force = exp((t->peak_force_by_camber[0] + t->peak_force_by_camber[1] * camber) * camber);
  double slip = exp((t->peak_slip_by_camber[0] + t->peak_slip_by_camber[1] * camber) * camber);
  return (curve){c.slope * exp(t->slope_by_camber * camber * camber), c.peak_slip * slip, c.peak_force * force,
                 c.sliding_slip * slip, c.sliding_force * force};
}

static double length(double x, double y) { return sqrt(x * x + y * y); }

static double force_on(curve c, double slip) {
  double slope = fmax(c.slope, 2 * c.peak_force / c.peak_slip), u = slip / c.peak_slip;
  if (u <= 1) return slope * slip / (1 + u * (u + slope * c.peak_slip / c.peak_force - 2));
  if (slip >= c.sliding_slip) return c.sliding_force;

  // two parabolas, the first with the peak's curvature, or else a cubic
  double bend = c.peak_force * c.peak_force / (slope * c.peak_slip * c.peak_slip * c.peak_slip);
  double drop = c.peak_force - c.sliding_force, span = c.sliding_slip - c.peak_slip;
  double past = slip - c.peak_slip, join = drop / (bend * span);
  if (join > span) return c.peak_force - drop * smooth_step(past / span);
  if (past <= join) return c.peak_force - bend * past * past;
  return c.sliding_force + bend * join * (span - past) * (span - past) / (span - join);
}

static double trail_at(const mr_tmeasy *t, double extra_load, double slip) {
  double zero = at_load(t->trail_zero_slip, extra_load), end = at_load(t->trail_end_slip, extra_load);
  double w = zero / end, u = slip / zero, left = fmax(end - slip, 0) / (end - zero);
  return at_load(t->trail, extra_load) *
         (u <= 1 ? (1 - w) * (1 - u) + w * (1 - smooth_step(u)) : (1 - w) * (1 - u) * left * left);
}

// The part along `a` of the force from one curve for the direction of sliding. Slips are weighted to count alike.
// `slip_a` is above 0.
static double combined(curve a, double slip_a, curve b, double slip_b) {
  double reach_a = a.peak_force / a.slope, reach_b = b.peak_force / b.slope;
  double ha = a.peak_slip / (a.peak_slip + b.peak_slip) + reach_a / (reach_a + reach_b), hb = 2 - ha;
  double slip = length(slip_a / ha, slip_b / hb), ca = slip_a / (ha * slip), cb = slip_b / (hb * slip);
  curve both = {
      length(a.slope * ha * ca, b.slope * hb * cb),       length(a.peak_slip * ca / ha, b.peak_slip * cb / hb),
      length(a.peak_force * ca, b.peak_force * cb),       length(a.sliding_slip * ca / ha, b.sliding_slip * cb / hb),
      length(a.sliding_force * ca, b.sliding_force * cb),
  };
  return ca * force_on(both, slip);
}

static void forces(const mr_tyre *tyre, const mr_tyre_input *in, mr_tyre_output *out) {
  const mr_tmeasy *t = (const mr_tmeasy *)tyre;
  double extra_load = clamp(in->load / t->nominal_load - 1, -0.5, 1), camber = in->camber;
  double rolling = fmax(fabs(1 + in->slip), LOCKED), sx = in->slip / rolling, sy = in->sideslip / rolling;
  curve x = curve_at(&t->along, extra_load, in->grip), upright = curve_at(&t->across, extra_load, in->grip);
  curve y = cambered(t, upright, camber * sign(sy));

  double own_x = fmin(fabs(in->slip), FITTED_SLIP), own_y = clamp(in->sideslip, -FITTED_SLIP, FITTED_SLIP);
  double felt_sx = sx * exp(at_load(t->coupling_across, extra_load) + t->coupling_across_by_slip * own_y);
  double felt_sy = sy * exp(at_load(t->coupling_along, extra_load) + t->coupling_along_by_slip * own_x);
  double size_y = fmax(fabs(sy), TINY_SLIP),
         left_across = combined(upright, size_y, x, felt_sx) / force_on(upright, size_y);
  double side_force = in->load * left_across * sign(sy) * force_on(y, size_y);
  double thrust = at_load(t->thrust, extra_load) * camber * (1 + t->thrust_by_camber * camber * camber);
  double twist = at_load(t->twist, extra_load) * camber * (1 + t->twist_by_camber * fabs(camber));

  out->Fx = in->load * sign(sx) * combined(x, fmax(fabs(sx), TINY_SLIP), upright, felt_sy);
  out->Fy = side_force + in->load * left_across * in->grip * thrust;
  out->Mz =
      in->load * twist / length(1, t->twist_fading * length(sx, sy)) - trail_at(t, extra_load, fabs(sy)) * side_force;
  out->cornering_stiffness = in->load * y.slope;
}

void mr_tmeasy_init(mr_tmeasy *model) { model->tyre.forces = forces; }
