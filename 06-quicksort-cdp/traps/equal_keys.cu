// A trap: a recursive quicksort is given 4096 equal keys.
// README.md explains the bug. From this folder:
//
//   nvcc -std=c++20 -O2 -arch=native -lineinfo -rdc=true equal_keys.cu -o trap
//   ./trap
#include <cstdio>
#include <vector>

#include "../../common/owners.hpp"
#include "../../common/program.hpp"

constexpr int max_levels = 24;  // this program's own limit, not CUDA's

__device__ void swap_keys(int& a, int& b) {
  const int old_a = a;
  a = b;
  b = old_a;
}

// Moves the keys below `limit` to the front, and returns how many they are.
__device__ int move_below(int* keys, int count, int limit) {
  int moved = 0;
  for (int i = 0; i < count; ++i) {
    if (keys[i] < limit) swap_keys(keys[i], keys[moved++]);
  }
  return moved;
}

__global__ void quicksort(int* keys, int count, int depth, int* unsorted) {
  if (count < 2) return;
  if (depth == max_levels) {  // where a real sort would turn to something quadratic
    atomicMax(unsorted, count);
    return;
  }
  const int pivot = keys[count - 1];
  const int smaller = move_below(keys, count, pivot);
  swap_keys(keys[smaller], keys[count - 1]);
  const int done = smaller + 1;
  quicksort<<<1, 1, 0, cudaStreamFireAndForget>>>(keys, smaller, depth + 1, unsorted);
  quicksort<<<1, 1, 0, cudaStreamFireAndForget>>>(keys + done, count - done, depth + 1, unsorted);
}

int main() try {
  constexpr int n = 4096;
  const std::vector<int> sevens(n, 7);
  const auto keys = lab::device_array<int>(n);
  const auto unsorted = lab::device_array<int>(1);
  CUDA_CHECK(cudaMemcpy(keys.get(), sevens.data(), n * sizeof(int), cudaMemcpyHostToDevice));
  CUDA_CHECK(cudaMemset(unsorted.get(), 0, sizeof(int)));

  quicksort<<<1, 1>>>(keys.get(), n, 1, unsorted.get());
  CUDA_CHECK(cudaGetLastError());

  if (const int left = lab::fetch(unsorted.get()); left > 0) {
    std::printf("at the deepest level, a range still holds %d of the %d keys\n", left, n);
    return 1;
  }
  std::puts("The depth is right: the sort ended within its levels.");
  return 0;
} catch (const std::exception& error) {
  return lab::report_failure(error);
}
