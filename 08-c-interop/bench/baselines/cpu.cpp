// The same work on the host's own cores, with vector instructions: in two passes, and in one.
#include <cmath>

#include "runner.hpp"
#include "tools/harness/host_speed.hpp"

namespace {

constexpr std::size_t min_parallel = 1 << 15;  // below this, one core is done before others start

LAB_WIDEST_VECTORS void saxpy(std::size_t n, float a, const float* x, float* y) {
#pragma omp parallel for simd if (parallel : n >= min_parallel)
  for (std::size_t i = 0; i < n; ++i) y[i] = std::fma(a, x[i], y[i]);
}

LAB_WIDEST_VECTORS double dot(std::size_t n, const float* x, const float* y) {
  double sum = 0;
#pragma omp parallel for simd reduction(+ : sum) if (parallel : n >= min_parallel)
  for (std::size_t i = 0; i < n; ++i) sum += double{x[i]} * y[i];
  return sum;
}

LAB_WIDEST_VECTORS double saxpy_dot(std::size_t n, float a, const float* x, float* y) {
  double sum = 0;
#pragma omp parallel for simd reduction(+ : sum) if (parallel : n >= min_parallel)
  for (std::size_t i = 0; i < n; ++i) {
    y[i] = std::fma(a, x[i], y[i]);
    sum += double{x[i]} * y[i];
  }
  return sum;
}

}  // namespace

Runner cpu_runner(Job& job) {
  return {[&job] {
    saxpy(job.x.size(), job.a, job.x.data(), job.y.data());
    job.dot = dot(job.x.size(), job.x.data(), job.y.data());
  }};
}

Runner cpu_fused_runner(Job& job) {
  return {[&job] { job.dot = saxpy_dot(job.x.size(), job.a, job.x.data(), job.y.data()); }};
}
