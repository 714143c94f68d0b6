// What the checker remembers of one thread's access.
#pragma once

#include <cstdint>

#include "checks/races/vector_clock.hpp"
#include "engine/instruction.hpp"

namespace emulator::races {

// What sort of access it was, and which instruction made it. All zeros stands for none.
class What {
 public:
  enum Trait : std::uint32_t {
    reads = 1,
    writes = 2,  // an atomic does both
    // PTX's term for an atomic, or for a load or store that may be used as one. Two strong accesses
    // do not race, as long as each one's scope includes the other's thread.
    strong = 4,
    block_scope = 8,
    is_volatile = 16,
    blind = 32,      // an atomic whose thread does not look at what was there
    read_only = 64,  // a load that promises that the launch does not write there
    frees = 128      // which counts as a store to every byte
  };

  What() = default;
  What(std::uint32_t instruction, std::uint32_t traits) : bits_(instruction << 8 | traits) {}
  static std::uint32_t traits_of(AccessKind kind) {
    return kind == AccessKind::load ? reads : kind == AccessKind::store ? writes : reads | writes;
  }

  explicit operator bool() const { return bits_ != 0; }
  bool operator==(const What&) const = default;

  [[nodiscard]] std::uint32_t instruction() const { return bits_ >> 8; }  // its id; 0 for a copy
  [[nodiscard]] std::uint32_t traits() const { return bits_ & 0xff; }
  [[nodiscard]] bool has(std::uint32_t wanted) const { return (bits_ & wanted) == wanted; }
  [[nodiscard]] bool is_atomic() const { return has(reads | writes); }
  [[nodiscard]] bool is_store() const { return (bits_ & (reads | writes)) == writes; }

 private:
  std::uint32_t bits_ = 0;
};

// Whether two accesses to one byte race, unless something orders them.
inline bool conflict(What a, What b, bool in_one_block) {
  if (!a.has(What::writes) && !b.has(What::writes)) return false;
  if (!a.has(What::strong) || !b.has(What::strong)) return true;
  if ((a.has(What::block_scope) || b.has(What::block_scope)) && !in_one_block) return true;
  // volatile makes a store visible, but does not say which of two writes comes last.
  const auto overwrites = [](What store, What other) {
    return store.has(What::is_volatile | What::writes) &&
           (other.has(What::is_volatile | What::writes) || other.has(What::blind));
  };
  return overwrites(a, b) || overwrites(b, a);
}

struct Stamp {
  // Threads are numbered through a launch and all that it launches, with whole warps to a block.
  std::uint32_t thread = 0;
  Time time = 0;  // on its block's clock
  What what;

  [[nodiscard]] Stamp plus(unsigned lanes) const { return {thread + lanes, time, what}; }
  [[nodiscard]] unsigned lane() const { return thread % warp_size; }
  [[nodiscard]] std::uint32_t warp() const { return thread / warp_size; }
  bool operator==(const Stamp&) const = default;
};

}  // namespace emulator::races
