// All the ranges of one level are partitioned by one grid. How large that grid must be is known
// only on the device, so a one-thread coordinator there launches it, and then launches its own
// successor.
#include "parts/two_way.cuh"

namespace {

__device__ bool launched(Status* status) {
  if (cudaGetLastError() == cudaSuccess) return true;
  *status = Status::launch_failed;
  return false;
}

// A kernel cannot wait for its children. What must come after them goes into the tail stream, whose
// launches start one by one once this grid and everything else that it launched have ended.
template <class Key>
__global__ void coordinate(TwoWay<Key> work, int level, Status* status) {
  const Tally tally = work.tallies[level];
  if (tally.leaves > 0) {
    sort_leaves<<<tally.leaves, threads, 0, cudaStreamFireAndForget>>>(work, level);
    if (!launched(status)) return;
  }
  if (tally.ranges == 0) return;
  if (level + 1 == most_levels) {
    *status = Status::too_deep;
    return;
  }
  choose_pivot<<<tally.ranges, samples, 0, cudaStreamFireAndForget>>>(work, level);
  if (!launched(status)) return;
  partition<<<tally.tiles, threads, 0, cudaStreamTailLaunch>>>(work, level);
  if (!launched(status)) return;
  fill_gap_and_divide<<<tally.tiles, threads, 0, cudaStreamTailLaunch>>>(work, level);
  if (!launched(status)) return;
  coordinate<<<1, 1, 0, cudaStreamTailLaunch>>>(work, level + 1, status);
  launched(status);
}

}  // namespace

template <class Key>
void sort_parallel_partition(const Job<Key>& job) {
  const TwoWay<Key> work(job, {job.scratch, job.scratch_bytes});
  add_first_range<<<1, 1>>>(work, job.n);
  CUDA_CHECK(cudaGetLastError());
  coordinate<<<1, 1>>>(work, 0, job.status);  // the host is free from here on
  CUDA_CHECK(cudaGetLastError());
}

template void sort_parallel_partition(const Job<std::uint32_t>&);
template void sort_parallel_partition(const Job<std::uint64_t>&);
