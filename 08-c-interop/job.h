/* Every step does y = a * x + y, and then takes the dot product of x and the new y. */
#ifndef JOB_H
#define JOB_H

#include <stdint.h>

#include "vecops.h"

#ifdef __cplusplus
extern "C" {
#endif

struct job {
  size_t n;
  uint64_t seed;
  float a;
  float* x;
  float* y;
  double dot;
  vecops_handle* handle;
  struct direct* direct;
};

/* Each takes a job, and returns NULL or what went wrong. */
const char* run_one_shot(void* job);
const char* run_with_handle(void* job);
const char* run_direct(void* job);

void direct_destroy(struct direct* direct);

#ifdef __cplusplus
}
#endif

#endif
