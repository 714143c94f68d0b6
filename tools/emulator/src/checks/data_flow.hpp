// What a function's code does with a value, and what a value is made from. These follow registers
// from writers to readers, and take no notice of which branches lead where.
#pragma once

#include <cstdint>

#include "engine/code.hpp"

namespace emulator {

// What becomes of the value that a load or an atomic gives.
struct ValueUses {
  // The value, or anything computed from it.
  bool as_address = false;
  bool as_value = false;  // it is tested or stored

  // The value itself, or a part of it.
  bool compared = false;
  bool compared_uniformly = false;  // with something that is the same in every thread
  bool swapped = false;             // given to a compare-and-swap
  bool stored_volatile = false;
};

// The first two are left out unless it `follows_results`, which is slower.
ValueUses find_value_uses(const Code& code, const Instruction& load, bool follows_results);

// Which indices a value depends on, with a bit for each of x, y and z.
struct Ingredients {
  std::uint8_t thread_axes = 0;
  std::uint8_t block_axes = 0;
  std::vector<const Instruction*>
      opaque;  // the loads and the like, at which the search has stopped

  [[nodiscard]] bool has_index() const { return thread_axes != 0 || block_axes != 0; }
  [[nodiscard]] bool is_uniform() const { return !has_index() && opaque.empty(); }
  void add(const Instruction& instruction);
};

Ingredients ingredients_of(const Code& code, const Operand& operand);

// Whether two operands are one register, or are worked out alike from the same ones. Code from -G
// works an address out again wherever the source spells it out.
bool are_alike(const Code& code, const Operand& a, const Operand& b, unsigned depth = 0);

}  // namespace emulator
