#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <optional>

#include "support/bits.hpp"
#include "support/sparse_array.hpp"

namespace emulator {

// A set of the bytes of one allocation. Several threads may add to it at once.
class ByteSet {
 public:
  static constexpr std::uint64_t page_bytes = 16 << 10;

  explicit ByteSet(std::uint64_t size)
      : size_(size),
        words_per_page_(std::min(size + 63, page_bytes) / 64),
        pages_(size / page_bytes + 1) {}

  [[gnu::always_inline]] void add(Range range) {
    if (range.first % 64 + range.count <= 64) {
      return add_bits(range.first / 64, UINT64_MAX >> (64 - range.count) << range.first % 64);
    }
    for_each_word(range, [&](std::uint64_t word, std::uint64_t bits) { add_bits(word, bits); });
  }

  // The rest are for when no other thread adds to the set.

  // A long range, such as a copy's, is kept in a few bytes.
  void add_whole(Range range);
  void add(const ByteSet& other);
  [[nodiscard]] std::shared_ptr<ByteSet> copy() const;

  // The first byte of the range that is in the set.
  [[nodiscard]] std::optional<std::uint64_t> first_in(Range range) const;
  // Whether any byte of that page is. This takes no search.
  [[nodiscard]] bool reaches_page(std::uint64_t number) const {
    return whole_.overlaps({number * page_bytes, page_bytes}) || pages_.find(number) != nullptr;
  }
  // The runs come in no particular order, and may touch or overlap.
  void for_each_run(const std::function<void(Range)>& visit) const;

 private:
  using Page = std::vector<std::uint64_t>;

  [[gnu::always_inline]] void add_bits(std::uint64_t word, std::uint64_t bits) {
    const std::atomic_ref held(
        pages_.get(word / (page_bytes / 64), words_per_page_)[word % (page_bytes / 64)]);
    if ((bits & ~held.load(std::memory_order_relaxed)) == 0) return;
    if (bits == UINT64_MAX) return held.store(bits, std::memory_order_relaxed);
    held.fetch_or(bits, std::memory_order_relaxed);
  }

  std::uint64_t size_;
  std::size_t words_per_page_;
  Range whole_;
  SparseArray<Page> pages_;
};

}  // namespace emulator
