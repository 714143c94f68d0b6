// What one instruction's accesses ask of each level of memory.
#pragma once

#include <array>
#include <cstdint>

#include "engine/memory.hpp"

namespace emulator::profile {

// What a multiprocessor deals with by itself.
struct NearTraffic {
  void add(const NearTraffic& other) {
    for (const auto sum :
         {&NearTraffic::requests, &NearTraffic::l1_cycles, &NearTraffic::constant_cycles,
          &NearTraffic::latency, &NearTraffic::missing_requests, &NearTraffic::late_requests,
          &NearTraffic::read_sectors, &NearTraffic::local_written_lines,
          &NearTraffic::revisited_lines, &NearTraffic::revisits_in_l1,
          &NearTraffic::lines_in_use}) {
      this->*sum += other.*sum;
    }
    if (input == nullptr) input = other.input;
  }

  double requests = 0;  // after ptxas has joined some
  double l1_cycles = 0;
  double constant_cycles = 0;
  double latency = 0;           // of all the requests, as if each had hit in the L1 cache
  double missing_requests = 0;  // that did not, and so go on to the L2
  double late_requests = 0;     // that found their data there, but still on its way
  double read_sectors = 0;
  double local_written_lines = 0;           // the L1 cache passes these on too
  double revisited_lines = 0;               // see thrashing.hpp
  double revisits_in_l1 = 0;                // those of them that were found there
  double lines_in_use = 0;                  // by the warp, summed over the revisited lines
  std::shared_ptr<const Allocation> input;  // the first that it loads from
};

// The profile starts each kernel with empty caches. A program's own events find them as they are.
enum Start : std::uint8_t { cold, warm };

// What reaches the L2 cache. These are whole numbers, so their sums do not depend on the order.
struct FarTraffic {
  static constexpr std::int64_t one = 256;  // for those that count in fractions

  enum Count : std::uint8_t {
    read_lines,  // in fractions, since the L1 may hold one by chance
    read_sectors,
    written_lines,
    whole_sectors,
    partial_sectors,
    atomic_sectors,
    hot_cycles,  // for which its atomics would hold one part of the L2, if they all went there
    mapped_sectors,
    dirtied_sectors,
    unfilled_sectors,  // that are left partly written, so that DRAM must supply the rest
    isolated_writes,
    // Each of the rest is there twice, by Start.
    waiting_lines,  // that wait for DRAM
    fetched_sectors = waiting_lines + 2,
    isolated_reads = fetched_sectors + 2,
    count = isolated_reads + 2
  };
  friend unsigned operator+(Count which, Start start) { return unsigned{which} + unsigned{start}; }
  std::int64_t& operator[](unsigned which) { return counts[which]; }
  double operator()(unsigned which) const { return static_cast<double>(counts[which]); }

  std::array<std::int64_t, count> counts{};
};

}  // namespace emulator::profile
