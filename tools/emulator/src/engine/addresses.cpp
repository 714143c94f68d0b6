#include "engine/addresses.hpp"

#include "report/diagnostic.hpp"
#include "support/names.hpp"

namespace emulator {

const SharedVariable& SharedVariables::declared_by(const ptx::Variable& declaration) {
  if (declaration.bytes == 0) return all_.front();
  const SharedVariable*& variable = known_[declaration.name.data()];
  if (variable == nullptr) {
    const std::uint32_t slot = all_.back().slot + 1;
    if (slot >> (32 - SharedVariable::slot_bits) != 0) {
      throw Unsupported{"a program that uses more than 8,000 __shared__ variables"};
    }
    all_.push_back({variable_name(declaration.name), declaration.bytes, slot});
    variable = &all_.back();
  }
  return *variable;
}

const SharedVariable* SharedVariables::in_slot(std::uint32_t slot) const {
  const std::uint32_t index = slot - SharedVariable::dynamic_slot;
  return index < all_.size() ? &all_[index] : nullptr;
}

}  // namespace emulator
