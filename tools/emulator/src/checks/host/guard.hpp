// Page protection for pinned, registered and managed memory, so that the host faults when it
// touches pages that unfinished work has used.
#pragma once

#include <cstdint>
#include <set>
#include <vector>

#include "engine/memory.hpp"
#include "support/byte_set.hpp"

namespace emulator::host {

// What the host may do to a page without a fault.
enum class Allowed : std::uint8_t { nothing, reads, everything };

class Guard {
 public:
  explicit Guard(const Allocation& memory);

  [[nodiscard]] Allowed allowed_at(std::uint64_t index) const { return pages_[page_of(index)]; }
  // The bytes of the allocation that are on the same page as this one.
  [[nodiscard]] Range page_around(std::uint64_t index) const;

  void restrict(Range bytes, Allowed allowed);
  void restrict(const ByteSet& bytes, Allowed allowed);
  void relax(Range bytes, Allowed allowed);

  // Opens a page for a moment, and puts its protection back.
  void lift(std::uint64_t index, Allowed allowed) const;
  void restore(std::uint64_t index) const { lift(index, allowed_at(index)); }

  // Linux is using these bytes, so their first and last pages must stay open until it has done.
  void lend(Range bytes);
  void take_back(Range bytes);

  // The emulator itself reaches registered memory through the program's pages, so they are open
  // while it works.
  void suspend();
  void resume();

  unsigned steps = 0;  // see checker.cpp

 private:
  [[nodiscard]] std::size_t page_of(std::uint64_t index) const {
    return (offset_ + index) >> page_shift_;
  }
  template <class Change>
  void change_pages(std::size_t first, std::size_t end, Allowed allowed, Change needs_change);
  void protect(std::size_t first, std::size_t end, Allowed allowed) const;

  const Allocation& memory_;
  unsigned page_shift_;
  std::uint64_t offset_;  // of the allocation in its first page
  std::vector<Allowed> pages_;
  std::size_t first_own_page_ = 0, end_of_own_pages_;  // the others hold the program's other data
  std::multiset<std::size_t> lent_pages_;
  bool suspended_ = false;
};

}  // namespace emulator::host
