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
  std::uint64_t number;  // the line's address, over its size
  std::array<std::uint32_t, cache_line_bytes / sector_bytes>
      bytes;  // a bit for each, sector by sector

  // A bit for each.
  [[nodiscard]] unsigned sectors() const {
    return unsigned{bytes[0] != 0} | unsigned{bytes[1] != 0} << 1 | unsigned{bytes[2] != 0} << 2 |
           unsigned{bytes[3] != 0} << 3;
  }
};

// The different lines of global memory that the lanes touch.
class TouchedLines {
 public:
  explicit TouchedLines(const Access& access);

  [[nodiscard]] std::span<const LinePart> parts() const { return {parts_.data(), count_}; }
  [[nodiscard]] Cost sectors() const;

 private:
  LinePart& part_of(std::uint64_t number);

  Lanes<LinePart> parts_;
  std::size_t count_ = 0;
  std::uint64_t lowest_ = UINT64_MAX, highest_ = 0;
};

// The passes that shared memory needs. In each, a bank delivers one word, to any number of lanes,
// or carries out one lane's atomic.
Cost wavefronts_of(const Access& access);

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
