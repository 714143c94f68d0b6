// What addresses look like in each state space.
//
// A global or constant address is also its own generic address. The generic address of shared
// memory, local memory or a kernel's parameter has the space in its top byte and the grid's serial
// number below that, so a pointer that has escaped to another grid can be recognized.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <string>

#include "ptx/syntax.hpp"

namespace emulator {

constexpr bool has_window(ptx::Space space) {
  return space == ptx::Space::shared || space == ptx::Space::local || space == ptx::Space::param;
}

// What is added to an address in such a space to make it generic. An address just outside a
// variable, which a loop may compute and never use, stays inside the window.
constexpr std::uint64_t window_of(ptx::Space space, std::uint16_t grid_serial) {
  return static_cast<std::uint64_t>(space) << 56 | std::uint64_t{grid_serial} << 40;
}

constexpr ptx::Space space_of(std::uint64_t generic_address) {
  const auto space = static_cast<ptx::Space>(generic_address >> 56);
  return has_window(space) ? space : ptx::Space::global;
}

// A kernel's parameters have addresses below this one. The parameters of other functions are kept
// in local memory, which starts here.
constexpr std::uint64_t first_local_address = 1 << 20;
constexpr std::uint64_t gap_between_locals = 16 << 10;

// Each __shared__ variable has a slot of addresses to itself, so that an access beyond its end does
// not land in another variable. All `extern __shared__` arrays are the same memory.
struct SharedVariable {
  static constexpr unsigned slot_bits = 19;
  static constexpr std::uint32_t dynamic_slot = 1;
  static constexpr std::uint32_t reserved_slot = 2;  // where cooperative groups' large tiles meet

  std::string name;
  std::uint64_t bytes;
  std::uint32_t slot;

  [[nodiscard]] std::uint32_t address() const { return (slot << slot_bits) + (64 << 10); }
};

class SharedVariables {
 public:
  const SharedVariable& declared_by(const ptx::Variable& declaration);
  [[nodiscard]] const SharedVariable* in_slot(std::uint32_t slot) const;  // null if there is none

 private:
  std::deque<SharedVariable> all_{{"", 0, SharedVariable::dynamic_slot},
                                  {"reserved for the system", 1024, SharedVariable::reserved_slot}};
  // A declaration is known by where its name stands in the program's PTX.
  std::map<const char*, const SharedVariable*> known_;
};

}  // namespace emulator
