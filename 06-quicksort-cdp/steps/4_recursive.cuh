// `plain-recursive`, with fewer wasted launches. Only long ranges get one, and the thread keeps the
// others on a stack, as it does if a launch fails. The pivot is the median of three samples.
#pragma once

#include "../../common/check.hpp"
#include "parts/compare_exchange.cuh"
#include "parts/pivot_choice.cuh"

namespace recursive {

constexpr unsigned short_range = 32;
// A launch costs as much as sorting a few dozen keys, and only 2048 may be pending. Giving one just
// to ranges that hold at least this share of the keys makes about a thousand in all.
constexpr unsigned share_for_a_launch = 512;
// A range that is still long at the deepest level would take quadratic time, so it is reported.
constexpr unsigned longest_for_selection = 2048;

// One call of quicksort: the range [begin, end), and how deep the recursion is.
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
    if (least != i) compare_exchange(keys[i], keys[least]);
  }
}

// Hoare's partition. Both scans stop at a key equal to the pivot, so equal keys split down the
// middle. Leaves no key above the pivot before `call.end`, and none below it from `call.begin`.
template <class Key>
__device__ Call partition(Key* keys, Call call, Pivots pivots) {
  Key sampled[3];
  for (unsigned i = 0; i < 3; ++i) sampled[i] = sample_of(keys, call.begin, call.end, i);
  selection_sort(sampled, 0, 3);
  const Key pivot = sampled[pivot_rank(pivots, 3, 0, 2)];
  while (call.begin < call.end) {
    while (keys[call.begin] < pivot) ++call.begin;
    while (keys[call.end - 1] > pivot) --call.end;
    if (call.begin < call.end) compare_exchange(keys[call.begin++], keys[--call.end]);
  }
  return call;
}

template <class Key>
static __global__ void quicksort(Key* keys, unsigned n, Call first, Pivots pivots, Status* status) {
  Call stack[max_levels + 1] = {first};  // the calls that this thread has to make for itself
  for (int pending = 1; pending > 0;) {
    const Call call = stack[--pending];
    const unsigned count = call.end - call.begin;
    if (call.depth == max_levels && count > longest_for_selection) {
      atomicExch(reinterpret_cast<unsigned*>(status), static_cast<unsigned>(Status::too_deep));
    } else if (call.depth == max_levels || count <= short_range) {
      selection_sort(keys, call.begin, call.end);
    } else {
      const Call crossed = partition(keys, call, pivots);
      const Call halves[] = {{call.begin, crossed.end, call.depth + 1},
                             {crossed.begin, call.end, call.depth + 1}};
      for (const Call& half : halves) {
        if (half.end - half.begin > max(n / share_for_a_launch, short_range)) {
          quicksort<<<1, 1, 0, cudaStreamFireAndForget>>>(keys, n, half, pivots, status);
          if (cudaGetLastError() == cudaSuccess) continue;  // only this thread learns of a failure
        }
        stack[pending++] = half;
      }
    }
  }
}

}  // namespace recursive

// For up to max_keys_for_recursive keys.
template <class Key>
void sort_recursive(Key* keys, unsigned n, Status* status, Pivots pivots = Pivots::sampled) {
  recursive::quicksort<<<1, 1>>>(keys, n, {0, n, 1}, pivots, status);
  CUDA_CHECK(cudaGetLastError());
}
