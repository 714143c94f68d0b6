// The two sums that each thread keeps, and what the host makes of them.
#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "../../common/check.hpp"

// The sum of some samples, and of their squared distances from a typical value. Plain squares would
// cancel to noise in the variance when the function is nearly constant.
struct Sums {
  double values = 0;
  double squares = 0;

  __host__ __device__ void add(double value, double typical) {
    values += value;
    squares += (value - typical) * (value - typical);
  }
  __host__ __device__ Sums operator+(const Sums& other) const {
    return {values + other.values, squares + other.squares};
  }
  __host__ __device__ void operator+=(const Sums& other) { *this = *this + other; }
};

// excerpt: total
// Waits for the kernel, copies the threads' sums back, and adds them up.
inline Sums total_of(const Sums* on_device, std::size_t threads) {
  std::vector<Sums> sums(threads);
  CUDA_CHECK(cudaMemcpy(sums.data(), on_device, threads * sizeof(Sums), cudaMemcpyDeviceToHost));
  return std::accumulate(sums.begin(), sums.end(), Sums{});
}
// end excerpt

struct Mean {
  double value;
  double standard_error;
};

// Of `count` independent samples.
inline Mean mean_of(const Sums& sums, double typical, double count) {
  const double mean = sums.values / count;
  const double spread = sums.squares / count - (mean - typical) * (mean - typical);
  return {mean, count > 1 ? std::sqrt(std::max(0.0, spread) / (count - 1)) : NAN};
}

constexpr unsigned block_size = 256;
