#include "steps.hpp"

#include <algorithm>

#include "steps/1_per_element.cuh"
#include "steps/2_shared_tiles.cuh"
#include "steps/3_register_tiles.cuh"
#include "steps/4_double_buffered.cuh"
#include "steps/5_wmma.cuh"
#include "steps/6_mma.cuh"

std::size_t scratch_bytes(Shape shape) {
  return std::max(double_buffered::scratch_floats * sizeof(float),
                  half_scratch_size(shape.m, shape.n, shape.k) * sizeof(__half));
}

void run_per_element(const Job& job) {
  const auto [m, n, k] = job.shape;
  multiply_per_element(job.a, job.b, job.c, m, n, k);
}

void run_shared_tiles(const Job& job) {
  const auto [m, n, k] = job.shape;
  multiply_shared_tiles(job.a, job.b, job.c, m, n, k);
}

void run_register_tiles(const Job& job) {
  const auto [m, n, k] = job.shape;
  multiply_register_tiles(job.a, job.b, job.c, m, n, k);
}

void run_double_buffered(const Job& job) {
  const auto [m, n, k] = job.shape;
  multiply_double_buffered(job.a, job.b, job.c, m, n, k, static_cast<float*>(job.scratch));
}

void run_wmma(const Job& job) {
  const auto [m, n, k] = job.shape;
  multiply_wmma(job.half_a, job.half_b, job.c, m, n, k, static_cast<__half*>(job.scratch));
}

void run_mma(const Job& job) {
  const auto [m, n, k] = job.shape;
  multiply_mma(job.half_a, job.half_b, job.c, m, n, k, static_cast<__half*>(job.scratch));
}

bool mma_can_run() { return can_use_mma(); }

template <class T>
static void run_scheduled(const Job& job, int part_length, int sms) {
  using namespace double_buffered;
  const auto [m, n, k] = job.shape;
  multiply<T>(job.a, job.b, job.c, m, n, k, schedule_with<T>(part_length, m, n, k, sms),
              static_cast<float*>(job.scratch));
}

void run_double_buffered_with(const Job& job, FloatTiling tiling, int part_length, int sms) {
  using namespace double_buffered;
  if (tiling == FloatTiling::large) return run_scheduled<Large>(job, part_length, sms);
  if (tiling == FloatTiling::wide) return run_scheduled<Wide>(job, part_length, sms);
  run_scheduled<Tall>(job, part_length, sms);
}

void run_mma_with(const Job& job, Tiling tiling) {
  using namespace with_mma;
  const auto [m, n, k] = job.shape;
  const HalfInputs inputs =
      in_chunks(job.half_a, job.half_b, m, n, k, static_cast<__half*>(job.scratch));
  if (tiling == Tiling::large) return launch<Large>(inputs.a, inputs.b, job.c, n);
  launch<Small>(inputs.a, inputs.b, job.c, n);
}
