// The same work from C++, with no C interface between. The runner calls this directly, so an
// exception from here passes through no C code.
#include "engine.hpp"
#include "job.h"

struct direct : vecops::Engine {};

const char* run_direct(void* job) {
  auto* j = static_cast<struct job*>(job);
  if (j->direct == nullptr) j->direct = new direct;
  j->direct->saxpy(j->n, j->a, j->x, j->y);
  j->dot = j->direct->dot(j->n, j->x, j->y);
  return nullptr;
}

void direct_destroy(struct direct* direct) { delete direct; }
