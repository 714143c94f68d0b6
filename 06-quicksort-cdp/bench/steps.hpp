// The steps and baselines behind one signature, so that the benchmark can treat them alike.
#pragma once

#include "steps/parts/sort.hpp"

template <class Key>
struct Job {
  Key* keys;
  unsigned n;
  void* scratch;
  std::size_t scratch_bytes;
  Status* status;
  Pivots pivots;
};

// Each returns where the sorted keys are: the radix sort may leave them in the scratch memory.
template <class Key>
struct Steps {
  static const Key* plain_recursive(const Job<Key>& job);
  static const Key* device_levels(const Job<Key>& job);
  static const Key* host_levels(const Job<Key>& job);
  static const Key* recursive(const Job<Key>& job);
  static const Key* parallel_partition(const Job<Key>& job);
  static const Key* iterative(const Job<Key>& job);
  static const Key* multi_pivot(const Job<Key>& job);
  // With a plan that is not made from n, so that tests can reach every path with few keys.
  static const Key* multi_pivot_by_plan(const Job<Key>& job, int levels, unsigned buckets);
};

template <class Key>
const Key* sort_cub_merge(const Job<Key>& job);
template <class Key>
const Key* sort_cub_radix(const Job<Key>& job);
