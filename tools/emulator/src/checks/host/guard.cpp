#include "checks/host/guard.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

namespace emulator::host {
namespace {

constexpr std::uint64_t malloc_header_bytes = 16;

}  // namespace

Guard::Guard(const Allocation& memory)
    : memory_(memory),
      page_shift_(std::countr_zero(static_cast<unsigned>(getpagesize()))),
      offset_(memory.address % getpagesize()),
      pages_(page_of(std::max<std::uint64_t>(memory.size, 1) - 1) + 1, Allowed::everything),
      end_of_own_pages_(pages_.size()) {
  if (memory.kind != MemoryKind::registered) return;
  // A page that is shared with a stack, or with a buffer of the C library, must stay open.
  first_own_page_ = offset_ <= malloc_header_bytes ? 0 : 1;
  end_of_own_pages_ = page_of(memory.size);
}

Range Guard::page_around(std::uint64_t index) const {
  const std::uint64_t page = page_of(index);
  const std::uint64_t first = std::max(page << page_shift_, offset_) - offset_;
  return {first, std::min(((page + 1) << page_shift_) - offset_, memory_.size) - first};
}

template <class Change>
void Guard::change_pages(std::size_t first, std::size_t end, Allowed allowed, Change needs_change) {
  for (std::size_t page = first; page < end; ++page) {
    const std::size_t start = page;
    while (page < end && needs_change(page)) pages_[page++] = allowed;
    protect(start, page, allowed);
  }
}

void Guard::restrict(Range bytes, Allowed allowed) {
  change_pages(page_of(bytes.first), page_of(bytes.end() - 1) + 1, allowed, [&](std::size_t page) {
    return pages_[page] > allowed && !lent_pages_.contains(page);
  });
}

// Runs on neighbouring pages are joined, which saves system calls.
void Guard::restrict(const ByteSet& bytes, Allowed allowed) {
  Range joined;
  bytes.for_each_run([&](Range run) {
    const bool is_next =
        run.first >= joined.first && page_of(run.first) <= page_of(joined.end() - 1) + 1;
    if (joined.count != 0 && !is_next) restrict(std::exchange(joined, {}), allowed);
    if (joined.count == 0) joined = run;
    joined.count = std::max(joined.end(), run.end()) - joined.first;
  });
  if (joined.count != 0) restrict(joined, allowed);
}

void Guard::relax(Range bytes, Allowed allowed) {
  change_pages(page_of(bytes.first), page_of(bytes.first + bytes.count - 1) + 1, allowed,
               [&](std::size_t page) { return pages_[page] < allowed; });
}

void Guard::lend(Range bytes) {
  lent_pages_.insert({page_of(bytes.first), page_of(bytes.end() - 1)});
}

void Guard::take_back(Range bytes) {
  for (const std::size_t page : {page_of(bytes.first), page_of(bytes.end() - 1)}) {
    if (const auto lent = lent_pages_.find(page); lent != lent_pages_.end())
      lent_pages_.erase(lent);
  }
}

void Guard::lift(std::uint64_t index, Allowed allowed) const {
  protect(page_of(index), page_of(index) + 1, allowed);
}

void Guard::suspend() {
  protect(0, pages_.size(), Allowed::everything);
  suspended_ = true;
}

void Guard::resume() {
  suspended_ = false;
  for (std::size_t first = 0, end = 0; first < pages_.size(); first = end) {
    while (end < pages_.size() && pages_[end] == pages_[first]) ++end;
    if (pages_[first] != Allowed::everything) protect(first, end, pages_[first]);
  }
}

void Guard::protect(std::size_t first, std::size_t end, Allowed allowed) const {
  first = std::max(first, first_own_page_);
  end = std::min(end, end_of_own_pages_);
  if (suspended_ || first >= end) return;
  constexpr std::array protections{PROT_NONE, PROT_READ, PROT_READ | PROT_WRITE};
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  auto* const base = reinterpret_cast<char*>(memory_.address - offset_);
  const auto set = [&](std::size_t from, std::size_t to, int protection) {
    return mprotect(base + (from << page_shift_), (to - from) << page_shift_, protection) == 0;
  };
  // Linux limits how many pieces a mapping may be cut into. Past that, the memory goes unwatched.
  if (!set(first, end, protections[static_cast<int>(allowed)])) {
    set(first_own_page_, end_of_own_pages_, protections.back());
  }
}

}  // namespace emulator::host
