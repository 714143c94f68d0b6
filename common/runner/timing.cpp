#include "common/runner/timing.hpp"

#include <algorithm>
#include <chrono>
#include <vector>

#include "common/grid.hpp"
#include "common/timer.hpp"

namespace lab {
namespace {

using Time = std::chrono::steady_clock;

double ms_since(Time::time_point start) {
  return std::chrono::duration<double, std::milli>(Time::now() - start).count();
}

bool enough(std::size_t repeats, double spent_ms) {
  return repeats >= 201 || (repeats >= 5 && spent_ms > 300) || spent_ms > 2000;
}

}  // namespace

std::size_t cache_flush_bytes() {
  return std::size_t{2} * device_attribute(cudaDevAttrL2CacheSize);
}

double wall_ms(const Action& run) {
  CUDA_CHECK(cudaDeviceSynchronize());
  const auto start = Time::now();
  run();
  CUDA_CHECK(cudaDeviceSynchronize());
  return ms_since(start);
}

Stopwatch timed(const Action& run, Clock clock) {
  return [=] { return clock == Clock::events ? device_ms(run) : wall_ms(run); };
}

Timing time_repeats(const Action& prepare, const Stopwatch& timed_run,
                    std::optional<std::uint64_t> repeats) {
  const auto flush = device_array<char>(cache_flush_bytes());
  const auto start = Time::now();
  std::vector<double> times;
  while (repeats ? times.size() < *repeats : !enough(times.size(), ms_since(start))) {
    if (prepare) prepare();
    CUDA_CHECK(cudaMemsetAsync(flush.get(), 0, cache_flush_bytes()));
    times.push_back(timed_run());
  }
  std::ranges::sort(times);
  const std::size_t count = times.size();
  const double median = (times[(count - 1) / 2] + times[count / 2]) / 2;
  const double quartile_range = times[count * 3 / 4] - times[count / 4];
  return {median, median > 0 ? quartile_range / median : 0, count};
}

}  // namespace lab
