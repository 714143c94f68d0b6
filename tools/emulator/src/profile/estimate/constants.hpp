// What the time model knows of a card, beyond engine/card.hpp. measure/constants has a file for
// each card, and measure/derive.py says which benchmark each number comes from. Times are in cycles
// of the card's clock.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>

#include "engine/card.hpp"

namespace emulator::profile {

// The sorts of work that ptxas makes of an instruction, apart from its accesses to memory.
// clang-format off
#define EMULATOR_FORMS(X)                                                                         \
  X(float_) X(half) X(logic) X(product) X(long_product) X(division) X(division_by_invariant)      \
  X(long_division) X(special) X(approximation) X(rounding) X(float_division) X(float_root)        \
  X(float_reciprocal) X(double_conversion) X(double_) X(double_division) X(double_root)           \
  X(shuffle) X(vote) X(barrier) X(tensor) X(branch)

#define EMULATOR_CONSTANTS(X)                                                                     \
  X(shared_latency) X(l1_latency) X(constant_latency) X(l2_latency) X(dram_latency)               \
  X(atomic_latency) X(fence_latency) X(fetch_latency)                                             \
  X(dram_spread) /* how much later the slowest is, each time that the loads in flight double */   \
  /* on one multiprocessor */                                                                     \
  X(wavefront) X(l1_line) X(constant_address) X(shared_atomic) X(shared_float_atomic)             \
  X(link_request) X(link_read_sector) X(link_write_request) X(link_write_sector)                  \
  /* on the whole card */                                                                         \
  X(l2_read_sector) X(l2_write_request) X(l2_write_sector) X(l2_partial_sector)                   \
  X(l2_atomic_sector) X(hot_sector) X(hot_float) X(hot_integer) X(block_start)                    \
  X(dram_byte) X(dram_isolated_read) X(dram_isolated_write) X(mapped_byte)                        \
  X(kernel_start) X(kernel_parameters) X(dram_ramp) X(timestamp)                                  \
  X(child_latency) X(tail_latency) X(child_launch) X(host_call) X(host_launch) X(host_wake)       \
  X(prefetched_byte) X(faulted_byte) X(host_faulted_byte)                                         \
  /* not times: fractions of the L2's size, and the exponents of estimate.cpp's smooth maxima */  \
  X(l2_hits_up_to) X(l2_misses_from) X(l2_keeps_written) X(units_exponent) X(latency_exponent)  \
  X(thrash_exponent) /* how quickly misses grow, once the lines in use overflow a cache */
// clang-format on

enum class Form : std::uint8_t {
#define EMULATOR_ENUMERATOR(name) name,
  EMULATOR_FORMS(EMULATOR_ENUMERATOR)
#undef EMULATOR_ENUMERATOR
      count
};

struct FormCost {
  double slots;    // the machine instructions that it becomes
  double cycles;   // for which one warp's keeps a multiprocessor's units of that kind busy
  double latency;  // until its result can be used
};

struct CopyCost {
  double start;
  double byte;
};

struct Constants {
  explicit Constants(const Card& card);

  const FormCost& operator[](Form form) const { return forms[static_cast<std::size_t>(form)]; }
  [[nodiscard]] double seconds(double cycles) const { return cycles / (1e3 * card.clock_khz); }

  const Card& card;
  bool is_measured = false;  // if not, they come from the card's published specifications
  double median_error = 0;   // of the estimates, on a card that was measured
  std::array<FormCost, static_cast<std::size_t>(Form::count)> forms{};
  std::map<std::string, CopyCost> copies;  // "from_pinned" and so on
#define EMULATOR_MEMBER(name) double name = 0;
  EMULATOR_CONSTANTS(EMULATOR_MEMBER)
#undef EMULATOR_MEMBER
};

}  // namespace emulator::profile
