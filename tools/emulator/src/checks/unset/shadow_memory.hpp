#pragma once

#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <functional>
#include <memory>
#include <mutex>
#include <unordered_map>
#include <vector>

#include "checks/unset/source.hpp"
#include "engine/store_buffer.hpp"

namespace emulator::unset {

// Which bytes of one region are set. One that is not has either never been written, or holds a
// result that was worked out from an unset value.
class ShadowMemory {
 public:
  explicit ShadowMemory(const Region& region);

  [[nodiscard]] bool all_set() const { return set_count_.load(std::memory_order_relaxed) == size_; }
  [[nodiscard]] bool all_set(Range bytes) const {
    return all_set() || all_bits_are_set(bits_.get(), bytes);
  }
  // For a byte that is not set: null unless it holds a result.
  [[nodiscard]] const Source* source_at(std::uint64_t index) const;
  // Calls visit(range) for each run of bytes that are not set, in order.
  void for_each_unset_run(Range bytes, const std::function<void(Range)>& visit) const;
  [[nodiscard]] bool has_results() const { return !results_.empty(); }

  // Returns how many were not set, for the caller to pass to count_as_set(). Several threads may
  // call these two at once, for different lines.
  std::uint64_t set_word(std::uint64_t word, std::uint64_t bits) {
    return std::popcount(bits & ~std::exchange(bits_[word], bits_[word] | bits));
  }
  void count_as_set(std::uint64_t bytes) { set_count_.fetch_add(bytes, std::memory_order_relaxed); }

  // These return whether anything changed.
  bool set(Range bytes);
  bool set(const Access& store);
  bool unset(Range bytes, const Source* source);
  void reset();

  // The last launch that stored to it while a part was not set.
  struct Writer {
    std::string name;
    Origin origin;
    Dim3 grid, block;
    unsigned element_bytes = 0;
    unsigned widest_store = 0;
  };
  void note_writer(const Access& store);
  [[nodiscard]] const Writer* writer() const { return writer_.get(); }

 private:
  struct Free {
    void operator()(std::uint64_t* words) const { std::free(words); }
  };
  static constexpr std::uint64_t result_bytes = 256;

  [[nodiscard]] std::uint64_t words() const { return size_ / 64 + 2; }

  std::uint64_t size_;
  std::atomic<std::uint64_t> set_count_ = 0;
  std::unique_ptr<std::uint64_t[], Free> bits_;  // mean nothing while all are set
  // For each byte, an index into `sources_`.
  std::unordered_map<std::uint64_t, std::array<std::uint8_t, result_bytes>> results_;
  std::vector<const Source*> sources_{nullptr};

  std::mutex writer_lock_;
  std::atomic<std::uint64_t> writer_key_ = 0;  // its operation's id, and then its widest store
  std::unique_ptr<Writer> writer_;
};

}  // namespace emulator::unset
