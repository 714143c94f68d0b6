// Ranges of bits in an array of 64-bit words. Each bit stands for a byte of the program's memory.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

namespace emulator {

constexpr std::uint64_t round_up(std::uint64_t value, std::uint64_t unit) {
  return (value + unit - 1) / unit * unit;
}

struct Range {
  std::uint64_t first = 0;
  std::uint64_t count = 0;

  [[nodiscard]] std::uint64_t end() const { return first + count; }
  [[nodiscard]] bool overlaps(Range other) const {
    return first < other.end() && other.first < end();
  }
  auto operator<=>(const Range&) const = default;
};

// Calls visit(number, part) for each part of the range that lies in one piece of `unit` bytes.
template <std::uint64_t unit, class Visit>
[[gnu::always_inline]] inline void for_each_piece(Range range, Visit visit) {
  for (std::uint64_t at = range.first; at < range.end();) {
    const std::uint64_t count = std::min(range.end() - at, unit - at % unit);
    visit(at / unit, Range{at % unit, count});
    at += count;
  }
}

// Calls visit(word, bits) for each word that the range has bits in.
template <class Visit>
[[gnu::always_inline]] inline void for_each_word(Range range, Visit visit) {
  for_each_piece<64>(range, [&](std::uint64_t word, Range part) {
    visit(word, UINT64_MAX >> (64 - part.count) << part.first);
  });
}

inline bool all_bits_are_set(const std::uint64_t* words, Range range) {
  std::uint64_t clear = 0;
  for_each_word(range,
                [&](std::uint64_t word, std::uint64_t bits) { clear |= bits & ~words[word]; });
  return clear == 0;
}

inline bool any_bit_is_set(const std::uint64_t* words, Range range) {
  std::uint64_t set = 0;
  for_each_word(range, [&](std::uint64_t word, std::uint64_t bits) { set |= bits & words[word]; });
  return set != 0;
}

inline void set_bits(std::uint64_t* words, Range range) {
  for_each_word(range, [&](std::uint64_t word, std::uint64_t bits) { words[word] |= bits; });
}

// Calls visit(range) for each run of ones in a word whose lowest bit has the number `first`.
template <class Visit>
[[gnu::always_inline]] inline void for_each_run_of_bits(std::uint64_t bits, std::uint64_t first,
                                                        Visit visit) {
  while (bits != 0) {
    const unsigned start = std::countr_zero(bits);
    visit(Range{first + start, static_cast<std::uint64_t>(std::countr_one(bits >> start))});
    bits &= bits + (std::uint64_t{1} << start);  // the carry clears the lowest run
  }
}

}  // namespace emulator
