#pragma once

#include <array>
#include <memory>
#include <vector>

#include "engine/instruction.hpp"
#include "engine/region.hpp"
#include "engine/shard.hpp"

namespace emulator {

// Atomics on global memory whose results nothing reads, and that have yet to be carried out. They
// keep their order, on which a sum of floats depends. Integers are combined beforehand.
class UpdateBuffer {
 public:
  void add(Region& region, std::uint64_t index, std::uint64_t value,
           const Instruction& instruction);
  // No more will be added before they are committed.
  void close();
  void commit(Shard shard) const;
  void clear();

  [[nodiscard]] std::size_t bytes() const { return count_ * sizeof(PendingUpdate); }

 private:
  static constexpr std::size_t total_count = 1024;

  struct Total {
    PendingUpdate update;
    unsigned bucket;
  };
  struct Contents {
    std::array<std::vector<PendingUpdate>, Shard::bucket_count> by_bucket;
    std::array<Total, total_count> totals{};  // by the low bits of their addresses
  };

  void keep(const Total& total);

  std::unique_ptr<Contents> contents_;  // most kernels have no atomics
  std::vector<Region*> regions_;
  std::size_t count_ = 0;
};

}  // namespace emulator
