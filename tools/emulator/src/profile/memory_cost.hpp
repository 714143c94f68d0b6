// What one request by a warp costs the memory system.
#pragma once

#include <span>

#include "engine/access.hpp"

namespace emulator::profile {

constexpr unsigned sector_bytes = 32;
constexpr unsigned cache_line_bytes = 128;
constexpr unsigned banks = 32;
constexpr unsigned bank_bytes = 4;

struct Cost {
  unsigned actual;
  unsigned ideal;  // if the same bytes were laid out as well as they can be
};

// The part of one cache line that a request touches.
struct LinePart {
  std::int32_t line;  // counted from the one that the first lane's bytes are in
  Mask lanes;
  std::uint8_t sectors, whole_sectors;  // a bit for each
  std::uint8_t bytes;
};

// What a request touches in global memory.
struct Footprint {
  [[nodiscard]] std::span<const LinePart> parts() const { return {all_parts.data(), line_count}; }

  std::uint64_t key = 0;  // of the requests that have it
  Cost sectors{};
  unsigned wavefronts = 0;  // in the L1 cache
  unsigned line_count = 0;
  Lanes<LinePart> all_parts;
};

// It lasts until the thread's next call.
const Footprint& footprint_of(const Access& access);

// The number of the line that the first lane's bytes are in: its address, over its size.
inline std::uint64_t first_line_of(const Access& access) {
  return (access.region->address + access.start) / cache_line_bytes;
}

// The passes that shared memory needs. In each, a bank delivers one word, to any number of lanes,
// or carries out one lane's atomic.
// With `bytes`, it is for the wider access that this one is a part of.
Cost wavefronts_of(const Access& access, unsigned bytes = 0);

// Constant memory gives a warp one address at a time.
unsigned distinct_addresses(const Access& access);

// Calls visit(lane, same) for the first of each set of lanes whose bytes lie in one `unit`.
template <class Visit>
[[gnu::always_inline]] inline void for_each_distinct(const Access& access, Mask lanes,
                                                     unsigned unit, Visit visit) {
  const auto first = static_cast<std::int32_t>(access.start % unit);
  const auto round = static_cast<std::int32_t>(-unit);
  while (lanes != 0) {
    const unsigned lane = first_lane(lanes);
    const std::int32_t place = (first + access.offset[lane]) & round;
    const Mask same = lanes & lanes_where([&](unsigned other) {
                        return ((first + access.offset[other]) & round) == place;
                      });
    visit(lane, same);
    lanes &= ~same;
  }
}

}  // namespace emulator::profile
