// Quicksort as it is written for a CPU, with its recursive calls made launches. One thread
// partitions each range, so the first reads all n keys while the rest of the device waits.
#include "common/check.hpp"
#include "parts/order.cuh"
#include "parts/pivot_choice.cuh"

namespace {

constexpr unsigned short_range = 32;
// A launch costs as much as sorting a few dozen keys, and only 2048 may be pending. Giving one just
// to ranges that hold at least this share of the keys makes about a thousand in all.
constexpr unsigned share_for_a_launch = 512;
// A range that is still long at the deepest level would take quadratic time, so it is reported.
constexpr unsigned longest_for_selection = 2048;

struct Call {
  unsigned begin;
  unsigned end;
  int depth;
};

template <class Key>
__device__ void selection_sort(Key* keys, unsigned begin, unsigned end) {
  for (unsigned i = begin; i + 1 < end; ++i) {
    unsigned least = i;
    for (unsigned j = i + 1; j < end; ++j) least = keys[j] < keys[least] ? j : least;
    if (least != i) order(keys[i], keys[least]);
  }
}

// Hoare's partition. Both scans stop at a key equal to the pivot, so equal keys split down the
// middle. Leaves no key above the pivot before `call.end`, and none below it from `call.begin`.
template <class Key>
__device__ Call partition(Key* keys, Call call, Pivots pivots) {
  Key drawn[3];
  for (unsigned i = 0; i < 3; ++i) drawn[i] = sample_of(keys, call.begin, call.end, i);
  selection_sort(drawn, 0, 3);
  const Key pivot = drawn[pivot_rank(pivots, 3, 0, 2)];
  while (call.begin < call.end) {
    while (keys[call.begin] < pivot) ++call.begin;
    while (keys[call.end - 1] > pivot) --call.end;
    if (call.begin < call.end) order(keys[call.begin++], keys[--call.end]);
  }
  return call;
}

template <class Key>
__global__ void quicksort(Job<Key> job, Call first) {
  Call own[most_levels + 1] = {first};  // the calls that this thread has to make for itself
  for (int waiting = 1; waiting > 0;) {
    const Call call = own[--waiting];
    const unsigned count = call.end - call.begin;
    if (call.depth == most_levels && count > longest_for_selection) {
      atomicExch(reinterpret_cast<unsigned*>(job.status), static_cast<unsigned>(Status::too_deep));
    } else if (call.depth == most_levels || count <= short_range) {
      selection_sort(job.keys, call.begin, call.end);
    } else {
      const Call crossed = partition(job.keys, call, job.pivots);
      const Call halves[] = {{call.begin, crossed.end, call.depth + 1},
                             {crossed.begin, call.end, call.depth + 1}};
      for (const Call& half : halves) {
        if (half.end - half.begin > max(job.n / share_for_a_launch, short_range)) {
          quicksort<<<1, 1, 0, cudaStreamFireAndForget>>>(job, half);
          if (cudaGetLastError() == cudaSuccess) continue;  // only this thread learns of a failure
        }
        own[waiting++] = half;
      }
    }
  }
}

}  // namespace

template <class Key>
void sort_recursive(const Job<Key>& job) {
  quicksort<<<1, 1>>>(job, {0, job.n, 1});
  CUDA_CHECK(cudaGetLastError());
}

template void sort_recursive(const Job<std::uint32_t>&);
template void sort_recursive(const Job<std::uint64_t>&);
