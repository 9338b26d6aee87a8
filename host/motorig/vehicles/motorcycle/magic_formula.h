// The motorcycle Magic Formula of Sharp, Evangelou and Limebeer (2004), with their names and their z-down signs:
// positive sideslip or camber gives a force to the right, and a positive moment turns the wheel to the right.
#pragma once

typedef struct {
  double Fz0, R0;
  double Cx, pDx1, pDx2, pEx1, pEx2, pEx3, pEx4, pKx1, pKx2, pKx3;
  double rBx1, rBx2, Cxalpha, rBy1, rBy2, rBy3, Cykappa;
  double Cy, pDy1, pDy2, pDy3, pEy1, pEy2, pEy4, pKy1, pKy2, pKy3, pKy4, pKy5, Cgamma, pKy6, pKy7, Egamma;
  double Ct, qBz1, qBz2, qBz5, qBz6, qBz9, qBz10, qDz1, qDz2, qDz3, qDz4, qDz8, qDz9, qDz10, qDz11;
  double qEz1, qEz2, qEz5, qHz3, qHz4;
  double relaxation[3];
} mr_magic_formula;

typedef struct {
  double load, slip, sideslip, camber, speed;
  double grip;  // scales the peak forces
} mr_tyre_input;

typedef struct {
  double Fx, Fy, Mz;
  double relaxation_length;
} mr_tyre_output;

void mr_magic_formula_forces(const mr_magic_formula *tyre, const mr_tyre_input *input, mr_tyre_output *output);
