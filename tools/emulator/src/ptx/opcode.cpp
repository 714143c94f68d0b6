#include "ptx/opcode.hpp"

#include <unordered_map>

namespace emulator::ptx {

Opcode opcode_named(std::string_view name) {
  constexpr auto spelling = [](std::string_view text) { return text.substr(0, text.find('_')); };
#define EMULATOR_ENTRY(name) {spelling(#name), Opcode::name},
  static const std::unordered_map<std::string_view, Opcode> all{EMULATOR_OPCODES(EMULATOR_ENTRY)};
#undef EMULATOR_ENTRY
  const auto found = all.find(name);
  return found != all.end() ? found->second : Opcode::other;
}

}  // namespace emulator::ptx
