#include "steps.hpp"

#include "steps/1_plain_recursive.cuh"
#include "steps/2_device_levels.cuh"
#include "steps/3_host_levels.cuh"
#include "steps/4_recursive.cuh"
#include "steps/5_parallel_partition.cuh"
#include "steps/6_iterative.cuh"
#include "steps/7_multi_pivot.cuh"

template <class Key>
static levels::Work<Key> work_for(const Job<Key>& job) {
  BumpAllocator allocator(job.scratch, job.scratch_bytes);
  const std::size_t ranges = levels::max_ranges(job.n);
  return {job.keys,
          allocator.allocate<Key>(job.n),
          {allocator.allocate<levels::Range>(ranges), allocator.allocate<levels::Range>(ranges)},
          allocator.allocate<unsigned>(levels::limit + 1)};
}

template <class Key>
const Key* Steps<Key>::plain_recursive(const Job<Key>& job) {
  sort_plain_recursive(job.keys, job.n, job.status);
  return job.keys;
}

template <class Key>
const Key* Steps<Key>::device_levels(const Job<Key>& job) {
  sort_device_levels(work_for(job), job.n, job.status);
  return job.keys;
}

template <class Key>
const Key* Steps<Key>::host_levels(const Job<Key>& job) {
  sort_host_levels(work_for(job), job.n, job.status);
  return job.keys;
}

template <class Key>
const Key* Steps<Key>::recursive(const Job<Key>& job) {
  sort_recursive(job.keys, job.n, job.status, job.pivots);
  return job.keys;
}

template <class Key>
const Key* Steps<Key>::parallel_partition(const Job<Key>& job) {
  sort_parallel_partition(job.keys, job.n, job.scratch, job.scratch_bytes, job.status, job.pivots);
  return job.keys;
}

template <class Key>
const Key* Steps<Key>::iterative(const Job<Key>& job) {
  sort_iterative(job.keys, job.n, job.scratch, job.scratch_bytes, job.status, job.pivots);
  return job.keys;
}

template <class Key>
const Key* Steps<Key>::multi_pivot(const Job<Key>& job) {
  sort_multi_pivot(job.keys, job.n, job.scratch, job.scratch_bytes, job.status, job.pivots);
  return job.keys;
}

template <class Key>
const Key* Steps<Key>::multi_pivot_by_plan(const Job<Key>& job, int levels, unsigned buckets) {
  ::multi_pivot::sort_by_plan({levels, buckets}, job.keys, job.n,
                              BumpAllocator(job.scratch, job.scratch_bytes), job.status,
                              job.pivots);
  return job.keys;
}

template struct Steps<std::uint32_t>;
template struct Steps<std::uint64_t>;
