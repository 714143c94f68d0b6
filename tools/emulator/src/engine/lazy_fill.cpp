#include "engine/lazy_fill.hpp"

#include <sys/mman.h>

#include <thread>

namespace emulator {

LazyFill::LazyFill(std::byte* data, std::uint64_t size, Fill fill)
    : data_(data),
      size_(size),
      fill_(std::move(fill)),
      states_(round_up(size, piece_bytes) / piece_bytes) {}

void LazyFill::prepare_to_overwrite(Range bytes) {
  for_each_piece<piece_bytes>(bytes, [&](std::uint64_t piece, Range part) {
    if (states_[piece] != State::filled) fill(piece, part.count != piece_bytes);
  });
}

void LazyFill::fill(std::uint64_t piece, bool needs_value) {
  if (State expected = State::empty;
      !states_[piece].compare_exchange_strong(expected, State::filling)) {
    while (states_[piece] != State::filled) std::this_thread::yield();
    return;
  }
  // Huge pages are far quicker to touch, and waste little once this much is in use.
  if (filled_++ == states_.size() / 32) madvise(data_, size_, MADV_HUGEPAGE);
  const std::uint64_t first = piece * piece_bytes;
  if (needs_value) fill_({first, std::min(piece_bytes, size_ - first)});
  states_[piece] = State::filled;
}

}  // namespace emulator
