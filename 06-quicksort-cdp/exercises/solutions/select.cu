#include <utility>

#include "common/grid.hpp"
#include "common/owners.hpp"
#include "common/thread.cuh"

__global__ void partition(const int* in, int n, int pivot, int* out, int* counts) {
  const int i = static_cast<int>(lab::thread_index());
  if (i >= n) return;
  if (in[i] < pivot) out[atomicAdd(&counts[0], 1)] = in[i];
  if (in[i] > pivot) out[n - 1 - atomicAdd(&counts[1], 1)] = in[i];
}

int select_key(int* keys, int n, int k) {
  const auto spare = lab::device_array<int>(n);
  const auto counts = lab::device_array<int>(2);
  for (int* out = spare.get();; std::swap(keys, out)) {
    const int pivot = lab::fetch(keys + n / 2);
    CUDA_CHECK(cudaMemset(counts.get(), 0, 2 * sizeof(int)));
    partition<<<lab::ceil_div(n, 256), 256>>>(keys, n, pivot, out, counts.get());
    CUDA_CHECK(cudaGetLastError());
    const int smaller = lab::fetch(counts.get());
    const int not_larger = n - lab::fetch(counts.get() + 1);
    if (k < smaller) {
      n = smaller;
    } else if (k < not_larger) {
      return pivot;
    } else {
      out += not_larger;
      k -= not_larger;
      n -= not_larger;
    }
  }
}
