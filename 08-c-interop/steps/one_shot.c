/* The interface that first comes to mind has no handle, so every call must set up and tear down. */
#include "job.h"

static vecops_status saxpy(size_t n, float a, const float* x, float* y) {
  vecops_handle* handle = NULL;
  vecops_status status = vecops_create(&handle);
  if (status == VECOPS_OK) status = vecops_saxpy(handle, n, a, x, y);
  vecops_destroy(handle);
  return status;
}

static vecops_status dot(size_t n, const float* x, const float* y, double* result) {
  vecops_handle* handle = NULL;
  vecops_status status = vecops_create(&handle);
  if (status == VECOPS_OK) status = vecops_dot(handle, n, x, y, result);
  vecops_destroy(handle);
  return status;
}

const char* run_one_shot(void* job) {
  struct job* j = job;
  vecops_status status = saxpy(j->n, j->a, j->x, j->y);
  if (status == VECOPS_OK) status = dot(j->n, j->x, j->y, &j->dot);
  return status == VECOPS_OK ? NULL : vecops_last_error();
}
