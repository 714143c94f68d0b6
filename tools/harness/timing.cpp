#include "tools/harness/timing.hpp"

#include <algorithm>
#include <chrono>

#include "common/grid.hpp"
#include "common/timer.hpp"

#if LAB_EMULATED
#include <cuda_emulator.h>
#endif

namespace lab {
namespace {

using Time = std::chrono::steady_clock;

double ms_since(Time::time_point start) {
  return std::chrono::duration<double, std::milli>(Time::now() - start).count();
}

double host_ms() {
#if LAB_EMULATED
  return 1e3 * cudaEmulatorSeconds();
#else
  static const auto first = Time::now();
  return ms_since(first);
#endif
}

bool enough(std::size_t repeats, double spent_ms) {
  return repeats >= 201 || (repeats >= 5 && spent_ms > 300) || spent_ms > 2000;
}

Timing summary_of(std::vector<double> times) {
  std::ranges::sort(times);
  const std::size_t count = times.size();
  const double median = (times[(count - 1) / 2] + times[count / 2]) / 2;
  const double quartile_range = times[count * 3 / 4] - times[count / 4];
  return {median, median > 0 ? quartile_range / median : 0, count};
}

}  // namespace

std::size_t cache_flush_bytes() {
  return std::size_t{2} * device_attribute(cudaDevAttrL2CacheSize);
}

double event_ms(const Action& run) { return device_ms(run); }

double wall_ms(const Action& run) {
  CUDA_CHECK(cudaDeviceSynchronize());
  const double start = host_ms();
  run();
  CUDA_CHECK(cudaDeviceSynchronize());
  return host_ms() - start;
}

Stopwatch timed(const Action& run, const Clock& clock) {
  return [=] { return clock(run); };
}

std::vector<Timing> time_in_turns(const std::vector<Contestant>& contestants,
                                  std::optional<std::uint64_t> repeats) {
  const auto flush = device_array<char>(cache_flush_bytes());
  const auto start = Time::now();
  const auto ms_each = [&] { return ms_since(start) / static_cast<double>(contestants.size()); };
  std::vector<std::vector<double>> times(contestants.size());
  for (std::size_t round = 0; repeats ? round < *repeats : !enough(round, ms_each()); ++round) {
    for (std::size_t i = 0; i < contestants.size(); ++i) {
      if (contestants[i].prepare) contestants[i].prepare();
      CUDA_CHECK(cudaMemsetAsync(flush.get(), 0, cache_flush_bytes()));
      times[i].push_back(contestants[i].timed_run());
    }
  }
  std::vector<Timing> timings(contestants.size());
  std::ranges::transform(times, timings.begin(), summary_of);
  return timings;
}

Timing time_repeats(const Action& prepare, const Stopwatch& timed_run,
                    std::optional<std::uint64_t> repeats) {
  return time_in_turns({{prepare, timed_run}}, repeats).front();
}

}  // namespace lab
