/* One call does both jobs, so one kernel can do them, and each array is read only once. */
#pragma once

#include "../library/vecops.h"

static inline vecops_status run_fused(float a, const vecops_array* x, vecops_array* y,
                                      double* dot) {
  return vecops_array_saxpy_dot(a, x, y, dot);
}
