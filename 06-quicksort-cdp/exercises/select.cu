// Selection: return the key that would stand at index k if the n keys were sorted, without sorting
// them. Partition as quicksort does, but follow only the side that holds k.
//
// `keys` is in device memory, and may be overwritten. 0 <= k < n, and many keys are equal.
#include <utility>

#include "common/grid.hpp"
#include "common/owners.hpp"
#include "common/thread.cuh"

__global__ void partition(const int* in, int n, int pivot, int* out, int* counts) {
  // TODO: smaller keys to the front of `out`, larger ones to its back, and count both.
}

int select_key(int* keys, int n, int k) {
  // TODO: partition until k falls among the keys that equal the pivot.
  return 0;
}
