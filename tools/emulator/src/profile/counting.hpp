// Adds one access to its instruction's counts.
#pragma once

#include <unordered_map>
#include <utility>
#include <vector>

#include "profile/counts.hpp"
#include "profile/memory_cost.hpp"

namespace emulator::profile {

// Some lanes' atomics on one address.
struct Updates {
  std::uint64_t address;
  const Instruction* instruction;
  unsigned count;
};

// How many atomics each word has had.
class UpdatesByAddress {
 public:
  // Returns the word's total.
  std::uint64_t add(std::uint64_t address, unsigned count) {
    if (last_ == nullptr || address / page_bytes != last_number_) {
      last_number_ = address / page_bytes;
      last_ = &pages_[last_number_];
    }
    return (*last_)[address % page_bytes / 4] += count;
  }
  void clear() {
    if (std::exchange(last_, nullptr) != nullptr) pages_.clear();
  }

 private:
  static constexpr std::uint64_t page_bytes = 1024;
  using Page = std::array<std::uint32_t, page_bytes / 4>;

  std::unordered_map<std::uint64_t, Page> pages_;
  Page* last_ = nullptr;
  std::uint64_t last_number_ = 0;
};

void count_global(const Access& access, Cost sectors, std::vector<Updates>& updates,
                  Counts& counts);
void count_shared(const Access& access, Cost cost, UpdatesByAddress& updates, Counts& counts);

}  // namespace emulator::profile
