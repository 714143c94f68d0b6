// A trap: one thread hands out 3000 tasks, with a launch for each.
// README.md explains the bug. From this folder:
//
//   nvcc -std=c++20 -O2 -arch=native -lineinfo -rdc=true pool_overflow.cu -o trap
//   ./trap
#include <cstdio>

#include "../../common/owners.hpp"
#include "../../common/program.hpp"

constexpr int tasks = 3000;

__global__ void do_task(int* done) { atomicAdd(done, 1); }

__global__ void hand_out(int* done) {
  for (int task = 0; task < tasks; ++task) {
    do_task<<<1, 1, 0, cudaStreamTailLaunch>>>(done);
  }
}

int main() try {
  const auto done = lab::device_array<int>(1);
  CUDA_CHECK(cudaMemset(done.get(), 0, sizeof(int)));

  hand_out<<<1, 1>>>(done.get());
  CUDA_CHECK(cudaGetLastError());
  CUDA_CHECK(cudaDeviceSynchronize());

  if (const int count = lab::fetch(done.get()); count != tasks) {
    std::printf("%d of %d children ran, and the host saw no error\n", count, tasks);
    return 1;
  }
  std::puts("The count is right: every task was done.");
  return 0;
} catch (const std::exception& error) {
  return lab::report_failure(error);
}
