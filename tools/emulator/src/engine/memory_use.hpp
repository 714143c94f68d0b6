#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "engine/launch.hpp"
#include "engine/memory.hpp"

namespace emulator {

// How a launch may use each allocation, as far as its code and its parameters tell before it runs.
class MemoryUse {
 public:
  enum Way : std::uint8_t { loads = 1, stores = 2, atomics = 4, block_atomics = 8 };
  static Way way_of(AccessKind kind, Scope scope);

  MemoryUse(const Launch& launch, const Memory& memory);

  [[nodiscard]] unsigned ways_of(const Region& allocation) const;
  // Whether some allocation may get both atomics and other accesses.
  [[nodiscard]] bool mixes_atomics() const;

 private:
  unsigned anywhere_ = 0;  // from accesses whose addresses could not be traced
  std::vector<std::pair<const Region*, unsigned>> known_;
};

}  // namespace emulator
