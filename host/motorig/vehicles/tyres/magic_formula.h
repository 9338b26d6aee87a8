// The motorcycle Magic Formula of Sharp, Evangelou and Limebeer (2004), with their names.
#pragma once
#include "tyre.h"

typedef struct {
  mr_tyre tyre;
  double Fz0, R0;
  double Cx, pDx1, pDx2, pEx1, pEx2, pEx3, pEx4, pKx1, pKx2, pKx3;
  double rBx1, rBx2, Cxalpha, rBy1, rBy2, rBy3, Cykappa;
  double Cy, pDy1, pDy2, pDy3, pEy1, pEy2, pEy4, pKy1, pKy2, pKy3, pKy4, pKy5, Cgamma, pKy6, pKy7, Egamma;
  double Ct, qBz1, qBz2, qBz5, qBz6, qBz9, qBz10, qDz1, qDz2, qDz3, qDz4, qDz8, qDz9, qDz10, qDz11;
  double qEz1, qEz2, qEz5, qHz3, qHz4;
} mr_magic_formula;

void mr_magic_formula_init(mr_magic_formula *model);
