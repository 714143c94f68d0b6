#pragma once

#include <array>
#include <unordered_map>

#include "checks/copies/ledger.hpp"

namespace emulator::copies {

// The last copy to use a word.
struct Mark {
  Ticket ticket;
  Time started;
  std::uint16_t line;  // an index into the lines of the block's copies
  bool reduces;
};

// The words of shared and global memory that some thread may still take to be in a copy. The two
// spaces' addresses do not overlap.
class Marks {
 public:
  void add(Range addresses, const Mark& mark) {
    for_each_piece<page_words>(words_of(addresses), [&](std::uint64_t number, Range words) {
      Page* page = find(number);
      if (page == nullptr) page = recent_[number % recent_.size()].page = &pages_[number];
      set_bits(page->is_marked.data(), words);
      std::fill_n(&page->marks[words.first], words.count, mark);
    });
  }

  [[nodiscard, gnu::always_inline]] bool holds_any(Range addresses) {
    bool found = false;
    for_each_piece<page_words>(words_of(addresses), [&](std::uint64_t number, Range words) {
      const Page* page = find(number);
      found |= page != nullptr && any_bit_is_set(page->is_marked.data(), words);
    });
    return found;
  }

  // Calls keeps(mark, address) for each marked word, and unmarks it if that returns false.
  template <class Keeps>
  [[gnu::always_inline]] void sift(Range addresses, Keeps keeps) {
    for_each_piece<page_words>(words_of(addresses), [&](std::uint64_t number, Range words) {
      Page* page = find(number);
      if (page == nullptr) return;
      for_each_word(words, [&](std::uint64_t index, std::uint64_t bits) {
        for (bits &= page->is_marked[index]; bits != 0; bits &= bits - 1) {
          const std::uint64_t word = index * 64 + std::countr_zero(bits);
          if (!keeps(page->marks[word], (number * page_words + word) * word_bytes))
            page->is_marked[index] &= ~(bits & -bits);
        }
      });
    });
  }

  [[nodiscard]] bool empty() const { return pages_.empty(); }
  void clear() {
    if (empty()) return;
    pages_.clear();
    recent_ = {};
  }

  static constexpr std::uint64_t word_bytes = 4;  // the smallest copy

 private:
  static constexpr std::uint64_t page_words = 256;

  struct Page {
    std::array<std::uint64_t, page_words / 64> is_marked{};
    std::array<Mark, page_words> marks;
  };
  struct Recent {
    std::uint64_t number;
    Page* page;  // null if there is none
  };

  static Range words_of(Range addresses) {
    const std::uint64_t first = addresses.first / word_bytes;
    return {first, (addresses.end() - 1) / word_bytes + 1 - first};
  }

  Page* find(std::uint64_t number) {
    Recent& recent = recent_[number % recent_.size()];
    if (recent.number != number) [[unlikely]] {
      const auto found = pages_.find(number);
      recent = {number, found != pages_.end() ? &found->second : nullptr};
    }
    return recent.page;
  }

  std::unordered_map<std::uint64_t, Page> pages_;
  std::array<Recent, 509> recent_{};  // a prime, since __shared__ variables lie 2^19 bytes apart
};

}  // namespace emulator::copies
