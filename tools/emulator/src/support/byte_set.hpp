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
  explicit ByteSet(std::uint64_t size)
      : size_(size),
        words_per_page_(std::min(size + 63, page_bytes) / 64),
        pages_(size / page_bytes + 1) {}

  [[gnu::always_inline]] void add(Range range) {
    for_each_piece<page_bytes>(range, [&](std::uint64_t number, Range part) {
      std::uint64_t* page = pages_.get(number, words_per_page_).data();
      for_each_word(part, [&](std::uint64_t word, std::uint64_t bits) {
        const std::atomic_ref held(page[word]);
        if ((bits & ~held.load(std::memory_order_relaxed)) == 0) return;
        if (bits == UINT64_MAX) return held.store(bits, std::memory_order_relaxed);
        held.fetch_or(bits, std::memory_order_relaxed);
      });
    });
  }

  // The rest are for when no other thread adds to the set.

  // A long range, such as a copy's, is kept in a few bytes.
  void add_whole(Range range);
  void add(const ByteSet& other);
  [[nodiscard]] std::shared_ptr<ByteSet> copy() const;

  // The first byte of the range that is in the set.
  [[nodiscard]] std::optional<std::uint64_t> first_in(Range range) const;
  // The runs come in no particular order, and may touch or overlap.
  void for_each_run(const std::function<void(Range)>& visit) const;

 private:
  static constexpr std::uint64_t page_bytes = 16 << 10;
  using Page = std::vector<std::uint64_t>;

  std::uint64_t size_;
  std::size_t words_per_page_;
  Range whole_;
  SparseArray<Page> pages_;
};

}  // namespace emulator
