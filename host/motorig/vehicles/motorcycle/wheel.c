#include "wheel.h"

#include "vector.h"

// The published fits have no longitudinal relaxation. This length keeps the spin mode within reach of a 1 ms step.
static const double LONGITUDINAL_RELAXATION = 0.1, SHORTEST_RELAXATION = 0.05;
// The range that the fits cover.
static const double MAX_CAMBER = 1.05, MAX_SLIP = 1;

static double speed_along(const mr_multibody *tree, int body, vec3 point, vec3 way) {
  double at[3], velocity[3];
  vec_store(at, point);
  mr_point_velocity(tree, body, at, velocity);
  return vec_dot(vec_load(velocity), way);
}

// Written without dividing by the speed, so that at rest the tyre is a spring.
static double lag_rate(double lagged, double sliding_speed, double speed, double length) {
  double rate = (sliding_speed - speed * lagged) / fmax(length, SHORTEST_RELAXATION);
  return fabs(lagged) >= MAX_SLIP && rate * lagged > 0 ? 0 : rate;
}

void mr_wheel_forces(mr_wheel *wheel, mr_multibody *tree, const mr_ground *ground) {
  vec3 centre = vec_load(tree->xpos + 3 * wheel->body), axle = frame_axis(tree->xmat + 9 * wheel->body, 1);
  mr_ground_sample(ground, centre.x, centre.y, &wheel->hint, &wheel->surface);
  vec3 normal = vec_load(wheel->surface.normal), forward = vec_unit(vec_cross(axle, normal));
  vec3 left = vec_cross(normal, forward);

  vec3 crown = vec_along(centre, vec_cross(axle, forward), wheel->radius - wheel->crown_radius);
  double height = vec_dot(vec_sub(crown, (vec3){centre.x, centre.y, wheel->surface.height}), normal);
  vec3 contact = vec_along(crown, normal, -height);

  const double *lagged = tree->extra + wheel->first_state;
  mr_tyre_input input = {
      .load = fmax(wheel->static_load + wheel->radial_stiffness * (wheel->crown_radius - height), 0),
      .slip = lagged[0],
      .sideslip = lagged[1],
      .camber = asin(clamp(vec_dot(axle, normal), -sin(MAX_CAMBER), sin(MAX_CAMBER))),
      .speed = fabs(speed_along(tree, wheel->carrier, contact, forward)),
      .grip = wheel->surface.grip,
  };
  mr_tyre_output output;
  mr_magic_formula_forces(&wheel->tyre, &input, &output);

  // Sideslip is that of the crown's centre. The tread's own would over-damp weave and wobble against the paper.
  double *rate = tree->extra_rate + wheel->first_state;
  rate[0] = lag_rate(lagged[0], -speed_along(tree, wheel->body, contact, forward), input.speed, LONGITUDINAL_RELAXATION);
  rate[1] = lag_rate(lagged[1], speed_along(tree, wheel->body, crown, left), input.speed, output.relaxation_length);

  double at[3], force[3], torque[3];
  vec_store(at, contact);
  vec_store(force, vec_along(vec_along(vec_scale(normal, input.load), forward, output.Fx), left, -output.Fy));
  vec_store(torque, vec_scale(normal, -output.Mz));
  mr_apply_at(tree, wheel->body, at, force, torque);
  wheel->report = (mr_wheel_report){input.load, input.slip, input.sideslip, input.camber, output.Fx, -output.Fy, -output.Mz};
}
