#include "tools/harness/counts.hpp"

#include "common/check.hpp"

#if LAB_EMULATED
#include <cuda_emulator.h>

#include <nlohmann/json.hpp>
#endif

// Their header is a package of its own in some distributions of the toolkit.
extern "C" cudaError_t cudaProfilerStart();
extern "C" cudaError_t cudaProfilerStop();

namespace lab {
namespace {

void run_in_range(const Action& work) {
  CUDA_CHECK(cudaProfilerStart());
  work();
  CUDA_CHECK(cudaDeviceSynchronize());
  CUDA_CHECK(cudaProfilerStop());
}

#if LAB_EMULATED
Counts run_counted(const Action& work, const Clock& clock) {
  double ms = 0;
  cudaEmulatorBeginProfile();
  cudaEmulatorFlushCache();  // as time_in_turns does on a card
  run_in_range([&] { ms = clock(work); });
  const auto profile = nlohmann::json::parse(cudaEmulatorEndProfile());
  const auto total = [&](std::initializer_list<const char*> fields) {
    double sum = 0;
    for (const auto& kernel : profile["kernels"]) {
      for (const char* field : fields) sum += kernel[field].get<double>();
    }
    return sum;
  };
  Counts counts{total({"launches"}),
                total({"instructions"}),
                total({"active_lanes"}),
                total({"global_load_requests", "global_store_requests"}),
                total({"global_load_sectors", "global_store_sectors"}),
                total({"shared_load_wavefronts", "shared_store_wavefronts"}),
                total({"global_atomics", "shared_atomics"}),
                total({"barriers"}),
                total({"double_operations"})};
  for (const auto& copies : profile["copies"]) counts.bytes_copied += copies["bytes"].get<double>();
  if (!profile["not_estimated"].empty()) {
    counts.not_estimated = profile["not_estimated"][0];
  } else if (profile["estimated_us"] > 0) {
    counts.estimated_ms = ms;
  }
  if (!profile["median_error"].is_null()) counts.median_error = profile["median_error"];
  return counts;
}
#endif

}  // namespace

std::optional<Counts> run_profiled(const Action& work, [[maybe_unused]] const Clock& clock,
                                   [[maybe_unused]] bool wants_counts) {
  // The work may use another stream than its preparation did, and an estimate should not include
  // the wait for that.
  CUDA_CHECK(cudaDeviceSynchronize());
#if LAB_EMULATED
  if (wants_counts) return run_counted(work, clock);
#endif
  run_in_range(work);
  return std::nullopt;
}

}  // namespace lab
