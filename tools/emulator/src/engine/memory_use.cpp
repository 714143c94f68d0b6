#include "engine/memory_use.hpp"

#include <cstring>

namespace emulator {

MemoryUse::Way MemoryUse::way_of(AccessKind kind, Scope scope) {
  if (kind != AccessKind::atomic) return kind == AccessKind::load ? loads : stores;
  return scope == Scope::block ? block_atomics : atomics;
}

MemoryUse::MemoryUse(const Launch& launch, const Memory& memory) {
  for (const auto& [code, effect] : launch.kernel->reach().global_accesses) {
    const Way way = way_of(effect.kind, effect.scope);
    bool is_traced = (effect.pointers & local_pointer) != 0;
    for (std::size_t i = 0; i < code->pointers.size(); ++i) {
      if ((effect.pointers >> i & 1) == 0) continue;
      const Pointer& pointer = code->pointers[i];
      std::uint64_t address = pointer.value;
      if (pointer.kind == Pointer::Kind::parameter) {
        std::memcpy(&address, &launch.parameters.at(pointer.value), sizeof address);
      } else if (pointer.kind != Pointer::Kind::global_variable) {
        is_traced = true;
        continue;
      }
      // A parameter that points nowhere is a size or an offset.
      if (const Allocation* allocation = memory.nearest(address)) {
        known_.emplace_back(allocation, way);
        is_traced = true;
      }
    }
    if (!is_traced || (effect.pointers & unknown_pointer) != 0) anywhere_ |= way;
  }
}

unsigned MemoryUse::ways_of(const Region& allocation) const {
  unsigned ways = anywhere_;
  for (const auto& [region, way] : known_) ways |= region == &allocation ? way : 0;
  return ways;
}

bool MemoryUse::mixes_atomics() const {
  const auto mixes = [](unsigned ways) {
    return (ways & (loads | stores)) != 0 && (ways & (atomics | block_atomics)) != 0;
  };
  return mixes(anywhere_) ||
         std::ranges::any_of(known_, [&](const auto& use) { return mixes(ways_of(*use.first)); });
}

}  // namespace emulator
