#include "contact_solver.h"

#include <string.h>

#include "vector.h"

enum { MAX_ITERATIONS = 20, SPEEDS = MR_SOLVER_SPEEDS };
static const double TOLERANCE = 1e-5, DIVERGED_SPEED = 1e4;  // m/s or rad/s
static const double BRAKE_CREEP = 1e-4;                      // rad/s at which a brake gives all its torque

mr_touch mr_rim_touch(const mr_surface *below, const double *centre, const double *axle, double radius) {
  vec3 normal = vec_load(below->normal), side = vec_load(axle);
  vec3 up = vec_unit(vec_along(normal, side, -vec_dot(normal, side)));
  mr_touch touch = {.depth = radius * vec_dot(up, normal) - (centre[2] - below->height) * normal.z, .grip = below->grip};
  vec_store(touch.point, vec_along(vec_load(centre), up, -radius));
  vec_store(touch.normal, normal);
  return touch;
}

double mr_joint_position(const mr_solver *solver, int speed_index) {
  return solver->tree.qpos[speed_index + 1];  // the root's quaternion has one number more than its three speeds
}

void mr_solver_begin(mr_solver *solver) {
  mr_multibody *tree = &solver->tree;
  solver->contact_count = solver->load_count = 0;
  memset(tree->qfrc_applied, 0, (size_t)tree->nv * sizeof(double));
  memset(tree->xfrc_applied, 0, (size_t)tree->nbody * 6 * sizeof(double));
}

mr_contact *mr_solver_add_contact(mr_solver *solver, int body, const mr_touch *touch, const double *axle) {
  mr_contact *contact = &solver->contacts[solver->contact_count++];
  vec3 normal = vec_load(touch->normal), along = vec_unit(vec_cross(vec_load(axle), normal));
  vec_store(contact->axes[MR_ALONG], along);
  vec_store(contact->axes[MR_ACROSS], vec_cross(normal, along));
  vec_store(contact->axes[MR_NORMAL], normal);
  contact->grip = touch->grip, contact->cohesion = 0;

  int count = solver->tree.nv;
  double world[3 * SPEEDS];
  solver->mj_jac(solver->tree.model, solver->tree.data, world, NULL, touch->point, body);
  for (int i = 0; i < count; i++) {
    vec3 column = {world[i], world[count + i], world[2 * count + i]};
    for (int axis = 0; axis < 3; axis++) contact->jacobian[axis][i] = vec_dot(vec_load(contact->axes[axis]), column);
  }
  return contact;
}

static mr_joint_load *add_load(mr_solver *solver, mr_joint_load load) {
  solver->loads[solver->load_count] = load;
  return &solver->loads[solver->load_count++];
}

mr_joint_load *mr_solver_add_spring(mr_solver *solver, int speed_index, double stretch, double stiffness,
                                    double damping, double dt) {
  return add_load(solver, (mr_joint_load){speed_index, -stiffness * stretch, damping + stiffness * dt, INFINITY, 0});
}

mr_joint_load *mr_solver_add_brake(mr_solver *solver, int speed_index, double torque) {
  return add_load(solver, (mr_joint_load){speed_index, 0, torque / BRAKE_CREEP, torque, 0});
}

// Newton's equations for a correction to the speeds. Only the matrix's lower triangle is used.
typedef struct {
  int count;
  double matrix[SPEEDS][SPEEDS], impulse[SPEEDS];
} equations;

static double dot(const double *a, const double *b, int count) {
  double sum = 0;
  for (int i = 0; i < count; i++) sum += a[i] * b[i];
  return sum;
}

// Sets the contact's force at these speeds, and how fast it grows against each axis's speed.
static void press(mr_contact *contact, const double *speeds, int count, double dt, double *resistance) {
  double *velocity = contact->velocity, *force = contact->force;
  for (int axis = 0; axis < 3; axis++) velocity[axis] = dot(contact->jacobian[axis], speeds, count);

  const mr_support *support = &contact->support;
  resistance[MR_NORMAL] = support->stiffness * dt + (velocity[MR_NORMAL] < 0 ? support->damping : 0);
  force[MR_NORMAL] = support->force - resistance[MR_NORMAL] * velocity[MR_NORMAL];
  if (force[MR_NORMAL] < 0) force[MR_NORMAL] = resistance[MR_NORMAL] = 0;

  // Where friction is level or falls, its true slope would let the speed overshoot through zero. The secant cannot.
  double slope, sliding = sqrt(dot(velocity, velocity, 2)) + 1e-12;
  double secant = mr_friction_coefficient(contact->friction, sliding, &slope) / sliding;
  double pressed = contact->grip * force[MR_NORMAL] + contact->cohesion;
  for (int axis = MR_ALONG; axis <= MR_ACROSS; axis++) {
    force[axis] = -pressed * secant * velocity[axis];
    resistance[axis] = pressed * fmax(secant, slope);
  }
}

static void add_contact_terms(equations *system, mr_contact *contact, const double *speeds, double dt) {
  double resistance[3];
  press(contact, speeds, system->count, dt, resistance);
  const double *along = contact->jacobian[MR_ALONG], *across = contact->jacobian[MR_ACROSS];
  const double *normal = contact->jacobian[MR_NORMAL];
  for (int i = 0; i < system->count; i++) {
    vec3 column = {dt * along[i], dt * across[i], dt * normal[i]};
    if (column.x == 0 && column.y == 0 && column.z == 0) continue;
    system->impulse[i] += vec_dot(column, vec_load(contact->force));
    vec3 weighted = {column.x * resistance[0], column.y * resistance[1], column.z * resistance[2]};
    for (int j = 0; j <= i; j++) system->matrix[i][j] += vec_dot(weighted, (vec3){along[j], across[j], normal[j]});
  }
}

static void add_load_terms(equations *system, mr_joint_load *load, const double *speeds, double dt) {
  int i = load->speed_index;
  double wanted = load->bias - load->damping * speeds[i];
  double share = fabs(wanted) > load->limit ? load->limit / fabs(wanted) : 1;
  load->force = share * wanted;
  system->impulse[i] += dt * load->force;
  system->matrix[i][i] += dt * share * load->damping;
}

// By Cholesky's method, in place: the impulse becomes the correction.
static void solve(equations *system) {
  double(*lower)[SPEEDS] = system->matrix, *x = system->impulse;
  for (int i = 0; i < system->count; i++) {
    for (int j = 0; j < i; j++) lower[i][j] = (lower[i][j] - dot(lower[i], lower[j], j)) / lower[j][j];
    lower[i][i] = sqrt(lower[i][i] - dot(lower[i], lower[i], i));
    x[i] = (x[i] - dot(lower[i], x, i)) / lower[i][i];
  }
  for (int i = system->count - 1; i >= 0; i--) {
    x[i] /= lower[i][i];
    for (int j = 0; j < i; j++) x[j] -= lower[i][j] * x[i];
  }
}

int mr_solver_step(mr_solver *solver, double dt) {
  mr_multibody *tree = &solver->tree;
  int count = tree->nv;
  double mass[SPEEDS][SPEEDS], unit[SPEEDS] = {0}, speeds[SPEEDS], lacking[SPEEDS];
  tree->mj_fwdAcceleration(tree->model, tree->data);
  for (int i = 0; i < count; i++) {
    unit[i] = 1;
    solver->mj_mulM(tree->model, tree->data, mass[i], unit);
    unit[i] = 0;
    speeds[i] = tree->qvel[i];
    lacking[i] = dt * tree->qacc_smooth[i];  // to the speed that the joint would reach with no contact and no load
  }

  double correction = INFINITY;
  for (int iteration = 0; iteration < MAX_ITERATIONS && correction > TOLERANCE; iteration++) {
    equations system;
    system.count = count;
    memcpy(system.matrix, mass, (size_t)count * sizeof mass[0]);
    for (int i = 0; i < count; i++) system.impulse[i] = dot(mass[i], lacking, count);
    for (int i = 0; i < solver->contact_count; i++) add_contact_terms(&system, &solver->contacts[i], speeds, dt);
    for (int i = 0; i < solver->load_count; i++) add_load_terms(&system, &solver->loads[i], speeds, dt);
    solve(&system);
    correction = 0;
    for (int i = 0; i < count; i++) {
      speeds[i] += system.impulse[i], lacking[i] -= system.impulse[i];
      if (!(fabs(speeds[i]) < DIVERGED_SPEED)) return 0;
      correction = fmax(correction, fabs(system.impulse[i]));
    }
  }

  double unused[3];
  for (int i = 0; i < solver->contact_count; i++) press(&solver->contacts[i], speeds, count, dt, unused);
  memcpy(tree->qvel, speeds, (size_t)count * sizeof(double));
  tree->mj_integratePos(tree->model, tree->qpos, tree->qvel, dt);
  mr_multibody_update(tree);
  return 1;
}
