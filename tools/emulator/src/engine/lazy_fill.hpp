#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <vector>

#include "support/bits.hpp"

namespace emulator {

// Gives a large allocation its first value a piece at a time, as each is touched, so that the rest
// takes none of the host's memory. Several threads may touch it at once.
class LazyFill {
 public:
  static constexpr std::uint64_t piece_bytes = 64 << 10;

  using Fill = std::function<void(Range bytes)>;
  LazyFill(std::byte* data, std::uint64_t size, Fill fill);

  void prepare(Range bytes) {
    for (std::uint64_t piece = bytes.first / piece_bytes; piece * piece_bytes < bytes.end();
         ++piece) {
      if (states_[piece].load(std::memory_order_acquire) != State::filled) fill(piece, true);
    }
  }
  // The caller will write all these bytes.
  void prepare_to_overwrite(Range bytes);

  [[nodiscard]] bool is_untouched() const { return filled_ == 0; }
  [[nodiscard]] bool is_complete() const { return filled_ == states_.size(); }

 private:
  enum class State : std::uint8_t { empty, filling, filled };

  void fill(std::uint64_t piece, bool needs_value);

  std::byte* data_;
  std::uint64_t size_;
  Fill fill_;
  std::vector<std::atomic<State>> states_;
  std::atomic<std::uint64_t> filled_ = 0;
};

}  // namespace emulator
