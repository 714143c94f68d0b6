#include "support/byte_set.hpp"

namespace emulator {

void ByteSet::add_whole(Range range) {
  if (whole_.count == 0) whole_ = range;
  if (range.first > whole_.end() || whole_.first > range.end()) return add(range);
  const std::uint64_t first = std::min(whole_.first, range.first);
  whole_ = {first, std::max(whole_.end(), range.end()) - first};
}

void ByteSet::add(const ByteSet& other) {
  if (other.whole_.count != 0) add_whole(other.whole_);
  other.pages_.for_each([&](std::uint64_t number, const Page& theirs) {
    Page& ours = pages_.get(number, words_per_page_);
    std::ranges::transform(ours, theirs, ours.begin(), std::bit_or{});
  });
}

std::shared_ptr<ByteSet> ByteSet::copy() const {
  auto made = std::make_shared<ByteSet>(size_);
  made->add(*this);
  return made;
}

std::optional<std::uint64_t> ByteSet::first_in(Range range) const {
  std::uint64_t first = range.overlaps(whole_) ? std::max(range.first, whole_.first) : UINT64_MAX;
  for_each_piece<page_bytes>(range, [&](std::uint64_t number, Range part) {
    const Page* page = number * page_bytes < first ? pages_.find(number) : nullptr;
    if (page == nullptr) return;
    for_each_word(part, [&](std::uint64_t word, std::uint64_t bits) {
      bits &= (*page)[word];
      if (bits != 0)
        first = std::min(first, number * page_bytes + word * 64 + std::countr_zero(bits));
    });
  });
  return first != UINT64_MAX ? std::optional(first) : std::nullopt;
}

void ByteSet::for_each_run(const std::function<void(Range)>& visit) const {
  Range run = whole_;
  pages_.for_each([&](std::uint64_t number, const Page& page) {
    for (std::uint64_t word = 0; word < page.size(); ++word) {
      for_each_run_of_bits(page[word], number * page_bytes + word * 64, [&](Range next) {
        if (next.first == run.end()) {
          run.count += next.count;
          return;
        }
        if (run.count != 0) visit(run);
        run = next;
      });
    }
  });
  if (run.count != 0) visit(run);
}

}  // namespace emulator
