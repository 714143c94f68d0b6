// A trap: an early return skips cudaFree. README.md explains it. From this folder:
//
//   nvcc -std=c++20 -O2 -arch=native -lineinfo leak.cu -o trap
//   ./trap
#include "../../common/check.hpp"
#include "../../common/owners.hpp"
#include "../../common/program.hpp"

constexpr std::size_t mebibyte = 1 << 20;

void clear_some_scratch(bool nothing_to_do) {
  void* scratch = nullptr;
  CUDA_CHECK(cudaMalloc(&scratch, 16 * mebibyte));
  if (nothing_to_do) return;
  CUDA_CHECK(cudaMemset(scratch, 0, 16 * mebibyte));
  CUDA_CHECK(cudaFree(scratch));
}

std::size_t free_memory() {
  std::size_t free = 0;
  std::size_t total = 0;
  CUDA_CHECK(cudaMemGetInfo(&free, &total));
  return free;
}

int main() try {
  const std::size_t before = free_memory();
  for (int call = 0; call < 4; ++call) clear_some_scratch(true);
  const std::size_t after = free_memory();

  if (after < before) {
    std::printf("after four calls, %zu MiB less is free\n", (before - after) / mebibyte);
    return 1;
  }
  std::puts("As much memory is free as before, which is right.");
  return 0;
} catch (const std::exception& error) {
  return lab::report_failure(error);
}
