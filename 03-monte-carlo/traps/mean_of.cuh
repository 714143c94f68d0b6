// What two traps share: a sound estimate of a function's mean on (0, 1].
#pragma once

#include <curand_kernel.h>

#include "common/thread.cuh"
#include "reference.hpp"
#include "workspace.hpp"

template <class F>
__global__ void sample_unit_interval(F f, std::uint64_t count, Sums* partial) {
  curandStatePhilox4_32_10_t state;
  curand_init(1234, lab::thread_index(), 0, &state);
  Sums sums;
  for (std::uint64_t i = lab::thread_index(); i < count; i += lab::thread_count()) {
    sums.add(f(curand_uniform(&state)), 0);
  }
  partial[lab::thread_index()] = sums;
}

// Judges the mean of f as an estimate of the integral of the nested root over [from, to].
template <class F>
lab::Verdict judge_mean_of(F f, double from, double to) {
  const Problem problem{NestedRoot{}, from, to, 1 << 18, 1234};
  Workspace workspace;
  const Sums sums =
      workspace.add_up(8, problem.n, [&](std::uint64_t /*first*/, std::uint64_t last) {
        sample_unit_interval<<<8, block_size>>>(f, last, workspace.partial.get());
      });
  lab::Verdict verdict = judge(problem, estimate_from(sums, 0, problem.n), 1e-6);
  verdict.note += lab::format("; the integral is %.6f", true_value(problem));
  return verdict;
}
