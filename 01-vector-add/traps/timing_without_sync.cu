// A trap: the clock stops before the kernel does. README.md explains it. From this folder:
//
//   nvcc -std=c++20 -O2 -arch=native -lineinfo timing_without_sync.cu -o trap
//   ./trap
#include <chrono>

#include "../../common/program.hpp"
#include "../../common/timer.hpp"
#include "../steps/2_strided.cuh"

int main() try {
  const std::size_t n = 1 << 26;
  const auto x = lab::device_array<float>(n);
  const auto sum = lab::device_array<float>(n);
  CUDA_CHECK(cudaMemset(x.get(), 0, n * sizeof(float)));
  launch_strided(x.get(), x.get(), sum.get(), n);  // a warm-up

  const lab::Timer events;
  launch_strided(x.get(), x.get(), sum.get(), n);
  const double true_ms = events.elapsed_ms();

  const auto start = std::chrono::steady_clock::now();
  launch_strided(x.get(), x.get(), sum.get(), n);
  const auto stop = std::chrono::steady_clock::now();
  const double ms = std::chrono::duration<double, std::milli>(stop - start).count();

  CUDA_CHECK(cudaDeviceSynchronize());
  std::printf("the host clock says %.3f ms, and the kernel takes %.3f ms\n", ms, true_ms);
  if (ms < true_ms / 2) return 1;
  std::puts("The host clock is right.");
  return 0;
} catch (const std::exception& error) {
  return lab::report_failure(error);
}
