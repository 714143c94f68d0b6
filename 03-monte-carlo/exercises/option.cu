// The price of a call option, with its error bar. A share worth 1 today is worth
//
//   S = exp(volatility * z - volatility^2 / 2)      with z a standard normal
//
// in a year, and the option then pays max(S - strike, 0). Its price is the mean of that.
//
// Take n samples, where n is at least 2, from any sound generator and the given seed. Return their
// mean and its standard error: the samples' standard deviation over the square root of n. Philox is
// the best choice here: XORWOW takes thousands of instructions to seed, in every thread.
//
// Beyond the right values, the check demands that:
//   - kernels do the work, not the host
//   - a large input is shared among 128 threads or more
//   - a large input is spread over 2 blocks or more
//   - on average, at least 2 of a warp's 32 lanes are active
#include <curand_kernel.h>

#include <cmath>
#include <vector>

#include "common/grid.hpp"
#include "common/owners.hpp"
#include "common/thread.cuh"

__global__ void sample_payoffs(std::size_t n, float strike, float volatility,
                               unsigned long long seed, double2* partial) {
  // TODO: this thread's sum of payoffs, and sum of their squares.
}

void price_option(std::size_t n, float strike, float volatility, unsigned long long seed,
                  double& price, double& standard_error) {
  // TODO
}
