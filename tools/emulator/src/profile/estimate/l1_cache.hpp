#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

namespace emulator::profile {

// One block's share of its multiprocessor's L1 cache. What blocks gain from each other is a matter
// of chance, which l2_cache.cpp works out.
class L1Cache {
 public:
  L1Cache(std::uint32_t lines, std::uint32_t most_remembered)
      : capacity_(lines),
        lines_(std::bit_ceil(std::max(4 * lines, most_remembered))),
        now_(lines) {}

  void clear() { start_ = now_ += capacity_; }

  struct Found {
    unsigned missing_sectors;
    bool is_late;  // the emulator ran the fetch earlier, but on a card it is made at the same time
  };
  // `clock` is the warp's.
  Found read(std::uint64_t number, unsigned sectors, std::uint32_t clock) {
    Line& line = lines_[place_of(number)];
    // The emulator runs a warp far ahead of the others, which on a card keep in step with it.
    const bool is_in_step =
        line.used_at > start_ && clock - line.fetched_at + in_step < 2 * in_step;
    if (line.tag != static_cast<std::uint32_t>(number) ||
        (now_ - line.used_at >= capacity_ && !is_in_step)) {
      line = {static_cast<std::uint32_t>(number), ++now_};
    }
    const Found found{sectors & ~line.sectors, clock <= line.fetched_at};
    if (found.missing_sectors != 0) line.fetched_at = clock;
    line.sectors |= sectors;
    line.used_at = now_;
    return found;
  }

 private:
  static constexpr std::uint32_t in_step = 1000;  // cycles

  // Neighbouring lines stay together, for the sake of the host's own cache.
  [[nodiscard]] std::size_t place_of(std::uint64_t number) const {
    return (number + (number / 64 * 0x9e3779b97f4a7c15 >> 40)) & (lines_.size() - 1);
  }

  // A line stays until as many others as the cache holds have come in since its last use.
  struct Line {
    std::uint32_t tag = 0, used_at = 0, fetched_at = 0, sectors = 0;
  };

  std::uint32_t capacity_;
  std::vector<Line> lines_;
  std::uint32_t now_;  // counts the lines that have come in
  std::uint32_t start_ = now_;
};

}  // namespace emulator::profile
