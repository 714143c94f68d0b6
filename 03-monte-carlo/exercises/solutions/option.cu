#include <curand_kernel.h>

#include <cmath>
#include <vector>

#include "common/grid.hpp"
#include "common/owners.hpp"
#include "common/thread.cuh"

__global__ void sample_payoffs(std::size_t n, float strike, float volatility,
                               unsigned long long seed, double2* partial) {
  const std::size_t thread = lab::thread_index();
  curandStatePhilox4_32_10_t state;
  curand_init(seed, thread, 0, &state);
  double sum = 0;
  double squares = 0;
  for (std::size_t i = thread; i < n; i += lab::thread_count()) {
    const float share = expf(volatility * (curand_normal(&state) - volatility / 2));
    const double payoff = fmaxf(share - strike, 0);
    sum += payoff;
    squares += payoff * payoff;
  }
  partial[thread] = {sum, squares};
}

void price_option(std::size_t n, float strike, float volatility, unsigned long long seed,
                  double& price, double& standard_error) {
  const unsigned blocks = lab::blocks_for(n, 256);
  std::vector<double2> sums(std::size_t{blocks} * 256);
  const auto partial = lab::device_array<double2>(sums.size());
  sample_payoffs<<<blocks, 256>>>(n, strike, volatility, seed, partial.get());
  CUDA_CHECK(cudaGetLastError());
  CUDA_CHECK(cudaMemcpy(sums.data(), partial.get(), sums.size() * sizeof(double2),
                        cudaMemcpyDeviceToHost));
  double2 total{};
  for (const double2& part : sums) total = {total.x + part.x, total.y + part.y};
  const auto count = static_cast<double>(n);
  price = total.x / count;
  const double variance = (total.y - count * price * price) / (count - 1);
  standard_error = std::sqrt(variance / count);
}
