/* One handle for all calls. It keeps its stream and its device buffers between them. */
#include "job.h"

const char* run_with_handle(void* job) {
  struct job* j = job;
  vecops_status status = j->handle != NULL ? VECOPS_OK : vecops_create(&j->handle);
  if (status == VECOPS_OK) status = vecops_saxpy(j->handle, j->n, j->a, j->x, j->y);
  if (status == VECOPS_OK) status = vecops_dot(j->handle, j->n, j->x, j->y, &j->dot);
  return status == VECOPS_OK ? NULL : vecops_last_error();
}
