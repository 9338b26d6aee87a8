#include "balance.h"

#include "friction.h"

static const double GRAVITY = 9.81;
static const double WALKING_PACE = 1.5, FEET_UP = 4;        // m/s
static const double STIFFNESS = 4, DAMPING_RATIO = 0.8;     // the first as a multiple of the toppling
static const double STRENGTH = 0.6, ASSIST_STRENGTH = 1.5;  // the most moment, as a share of the toppling
static const double ARMS = 1.5;                             // times the flopping

// The assist takes the steer torque as a wish for a lean, in the sense of counter-steering.
static const double LEAN_PER_TORQUE = 0.052, LEANING_S = 0.4, TAKING_OVER_S = 0.15;
static const double MAX_LEAN = 0.68, TIGHTEST_RADIUS = 7;  // rad on dry asphalt, and m
// It also catches the rear wheel, with this much of the weight for each rad that it slides past what is usual.
static const double USUAL_SLIDE = 0.04, CATCHING = 8;

static void catch_slide(mr_multibody *tree, int frame_body, vec3 ahead, double most) {
  vec3 left = {-ahead.y, ahead.x, 0}, velocity = vec_load(tree->qvel);
  double slide = vec_dot(velocity, left) / fmax(vec_length(velocity), FEET_UP), force[3], no_torque[3] = {0};
  vec_store(force, vec_scale(left, -most * clamp(CATCHING * (slide - clamp(slide, -USUAL_SLIDE, USUAL_SLIDE)), -1, 1)));
  mr_apply_at(tree, frame_body, tree->xpos + 3 * frame_body, force, no_torque);
}

double mr_feet_down(double speed) { return ramp(fabs(speed), FEET_UP, WALKING_PACE); }

static double wished_lean(const mr_balance *balance, double speed, double steer_torque) {
  double most = fmin(speed * speed / (GRAVITY * TIGHTEST_RADIUS), MAX_LEAN * fmin(balance->grip, 1));
  return clamp(LEAN_PER_TORQUE * steer_torque, -most, most);
}

// The feet push towards upright, and the assist towards its lean.
static void hold_up(const mr_balance *balance, mr_multibody *tree, int frame_body, vec3 ahead, double assist) {
  const double *frame = tree->xmat + 9 * frame_body;
  double roll = atan2(frame[7], frame[8]), roll_rate = vec_dot(vec_load(tree->cvel + 6 * frame_body), ahead);
  double stiffness = STIFFNESS * balance->toppling, lean = tree->extra[balance->first_state + MR_ASSIST_LEAN];
  double damping = 2 * DAMPING_RATIO * sqrt(stiffness * balance->roll_inertia);
  double moment = assist * stiffness * lean - (balance->feet + assist) * (stiffness * roll + damping * roll_rate);
  double strength = fmax(STRENGTH, ASSIST_STRENGTH * assist) * balance->toppling;
  double *applied = tree->xfrc_applied + 6 * frame_body + 3;
  vec_store(applied, vec_along(vec_load(applied), ahead, clamp(moment, -strength, strength)));
}

void mr_balance_forces(const mr_balance *balance, mr_multibody *tree, int frame_body, double steer_torque) {
  const double *frame = tree->xmat + 9 * frame_body, *state = tree->extra + balance->first_state;
  double *rate = tree->extra_rate + balance->first_state;
  double feet = balance->feet, assist = balance->assist * (1 - feet);

  vec3 ahead = vec_unit((vec3){frame[0], frame[3], 0});
  double wished = assist > 0 ? wished_lean(balance, vec_dot(vec_load(tree->qvel), ahead), steer_torque) : 0;
  rate[MR_ASSIST_LEAN] = (wished - state[MR_ASSIST_LEAN]) / LEANING_S;
  if (feet + assist > 0) hold_up(balance, tree, frame_body, ahead, assist);
  if (assist > 0) catch_slide(tree, frame_body, ahead, assist * balance->weight);

  // at a walk the rider's arms steady the bar, and the tyre scrubs
  int steer = balance->steer.velocity;
  double scrub = dry_friction(tree->qvel[steer], balance->steer_inertia, feet * balance->steer_friction,
                              state[MR_STEER_HELD], rate + MR_STEER_HELD);
  double arms = feet * ARMS * balance->flopping * tree->qpos[balance->steer.position];

  // the assist takes only the slow part of the torque: a coupled bar would ring if its quick reactions met nothing
  rate[MR_ASSIST_TORQUE] = (steer_torque - state[MR_ASSIST_TORQUE]) / TAKING_OVER_S;
  tree->qfrc_applied[steer] += steer_torque - assist * state[MR_ASSIST_TORQUE] - arms - scrub;
}
