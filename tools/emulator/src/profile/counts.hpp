// What is counted, for each instruction and so for each line and kernel.
#pragma once

#include <algorithm>
#include <cstdint>

#include "engine/lanes.hpp"
#include "profile/estimate/traffic.hpp"

namespace emulator::profile {

// Each is also a field of the JSON, under the same name. A request is one instruction by one warp.
// clang-format off
#define EMULATOR_COUNTS(X)                                                                    \
  X(instructions) X(active_lanes) X(branches) X(divergent_branches)                           \
  X(global_load_requests) X(global_load_sectors) X(global_load_ideal_sectors)                 \
  X(global_store_requests) X(global_store_sectors) X(global_store_ideal_sectors)              \
  X(global_load_bytes) X(global_store_bytes) X(local_requests)                                \
  X(shared_load_requests) X(shared_load_wavefronts) X(shared_load_bytes)                      \
  X(shared_store_requests) X(shared_store_wavefronts) X(bank_conflicts)                       \
  X(global_atomics) X(shared_atomics) X(shared_atomic_requests) X(shared_atomic_wavefronts)   \
  X(constant_load_requests) X(constant_load_addresses) X(barriers) X(shuffles)                \
  X(double_operations) X(float_operations) X(tensor_operations)
// clang-format on

// The request that wasted most, so that it can be drawn.
struct Example {
  void keep_if_worse(const Example& other) {
    if (other.lanes != 0 && (lanes == 0 || other.waste > waste)) *this = other;
  }

  unsigned waste = 0;
  unsigned bytes = 0;
  Mask lanes = 0;
  Lanes<std::uint64_t> offsets{};  // from the start of the allocation or variable
};

struct Counts {
  void add(const Counts& other) {
#define EMULATOR_ADD(name) name += other.name;
    EMULATOR_COUNTS(EMULATOR_ADD)
#undef EMULATOR_ADD
    global_atomics_on_one_address =
        std::max(global_atomics_on_one_address, other.global_atomics_on_one_address);
    shared_atomics_on_one_address =
        std::max(shared_atomics_on_one_address, other.shared_atomics_on_one_address);
    near.add(other.near);
    global_example.keep_if_worse(other.global_example);
    shared_example.keep_if_worse(other.shared_example);
  }

#define EMULATOR_MEMBER(name) std::uint64_t name = 0;
  EMULATOR_COUNTS(EMULATOR_MEMBER)
#undef EMULATOR_MEMBER
  // The most atomics that one address has had: in one launch, or for shared memory in one block.
  std::uint64_t global_atomics_on_one_address = 0;
  std::uint64_t shared_atomics_on_one_address = 0;
  NearTraffic near;  // for the estimate
  Example global_example;
  Example shared_example;
};

}  // namespace emulator::profile
