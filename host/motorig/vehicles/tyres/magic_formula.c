#include "magic_formula.h"

#include "vector.h"

static const double HALF_PI = 1.5707963267948966;
// Times the nominal load. Under a harder landing the fitted stiffnesses would change sign.
static const double MAX_LOAD = 4;

static double shape(double B, double C, double E, double x) { return C * atan(B * x - E * (B * x - atan(B * x))); }

static double cos_atan(double x) { return 1 / sqrt(1 + x * x); }

static double cornering_stiffness(const mr_magic_formula *t, double Fz, double gamma) {
  double peak_load = (t->pKy3 + t->pKy4 * gamma * gamma) * t->Fz0;
  return t->pKy1 * t->Fz0 * sin(t->pKy2 * atan(Fz / peak_load)) / (1 + t->pKy5 * gamma * gamma);
}

static void forces(const mr_tyre *tyre, const mr_tyre_input *in, mr_tyre_output *out) {
  const mr_magic_formula *t = (const mr_magic_formula *)tyre;
  double Fz = fmin(in->load, MAX_LOAD * t->Fz0), kappa = in->slip, beta = in->sideslip, gamma = in->camber;
  double d = (Fz - t->Fz0) / t->Fz0, gamma2 = gamma * gamma;

  // longitudinal
  double Dx = (t->pDx1 + t->pDx2 * d) * Fz * in->grip;
  double Kx = Fz * (t->pKx1 + t->pKx2 * d) * exp(t->pKx3 * d);
  double Ex = (t->pEx1 + t->pEx2 * d + t->pEx3 * d * d) * (1 - t->pEx4 * sign(kappa));
  double Gx = cos(t->Cxalpha * atan(t->rBx1 * cos_atan(t->rBx2 * kappa) * beta));
  out->Fx = Gx * Dx * sin(shape(Kx / (t->Cx * Dx), t->Cx, Ex, kappa));

  // lateral
  double Dy_upright = Fz * t->pDy1 * exp(t->pDy2 * d) * in->grip, Dy = Dy_upright / (1 + t->pDy3 * gamma2);
  double Ky_upright = cornering_stiffness(t, Fz, 0), Ky = cornering_stiffness(t, Fz, gamma);
  double Kgamma = (t->pKy6 + t->pKy7 * d) * Fz;
  double Ey = t->pEy1 + t->pEy2 * gamma2 + t->pEy4 * gamma * sign(beta);
  double Gy = cos(t->Cykappa * atan(t->rBy1 * cos_atan(t->rBy2 * (beta - t->rBy3)) * kappa));
  out->Fy =
      Gy * Dy *
      sin(shape(Ky / (t->Cy * Dy), t->Cy, Ey, beta) + shape(Kgamma / (t->Cgamma * Dy), t->Cgamma, t->Egamma, gamma));

  // aligning moment: the trail of the upright tyre's side force, and a residual that camber drives
  double Fy_upright = Gy * Dy_upright * sin(shape(Ky_upright / (t->Cy * Dy_upright), t->Cy, t->pEy1, beta));
  double as_sideslip = Kx * kappa / Ky_upright, beta_r = beta + (t->qHz3 + t->qHz4 * d) * gamma;
  double Bt = (t->qBz1 + t->qBz2 * d) * (1 + t->qBz5 * fabs(gamma) + t->qBz6 * gamma2);
  double Dt = Fz * t->R0 / t->Fz0 * (t->qDz1 + t->qDz2 * d) * (1 + t->qDz3 * fabs(gamma) + t->qDz4 * gamma2);
  double Et = (t->qEz1 + t->qEz2 * d) * (1 + t->qEz5 * gamma * atan(Bt * t->Ct * beta) / HALF_PI);
  double Br = t->qBz9 + t->qBz10 * Ky_upright / Dy_upright;
  double Dr = Fz * t->R0 * gamma * (t->qDz8 + t->qDz9 * d + (t->qDz10 + t->qDz11 * d) * fabs(gamma));
  double trail = Dt * cos(shape(Bt, t->Ct, Et, sqrt(beta * beta + as_sideslip * as_sideslip)));
  double residual = Dr * cos_atan(Br * sqrt(beta_r * beta_r + as_sideslip * as_sideslip));
  out->Mz = cos_atan(beta) * (residual - trail * Fy_upright);
  out->cornering_stiffness = Ky;
}

void mr_magic_formula_init(mr_magic_formula *model) { model->tyre.forces = forces; }
