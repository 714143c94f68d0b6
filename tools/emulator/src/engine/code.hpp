// A function's body, decoded.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "engine/instruction.hpp"
#include "engine/source_map.hpp"

namespace emulator {

struct BuiltinCall;
struct Function;
struct SharedVariable;

// A function that device code declares and the system supplies; see builtins.hpp.
struct Builtin {
  void (*call)(const BuiltinCall& call) = nullptr;
  Ordering ordering = Ordering::in_order;
  bool ends_grid = false;
};

// A .local variable, or a .param variable that holds an argument or the result of a call.
struct LocalVariable {
  std::string_view name;
  std::uint64_t bytes;
  bool is_parameter;
  Operand address;  // a register, which is set when a frame is made
};

// Arguments are not copied: the callee is given their addresses in the caller's frame.
struct CallSite {
  std::string_view name;
  const Function* callee = nullptr;  // null for a built-in function, or a call through a pointer
  Builtin builtin;
  std::vector<std::size_t> results;  // indices into Code::locals
  std::vector<std::size_t> arguments;
};

struct Register {
  std::string_view name;  // as in the PTX; none if the decoder made it
  Operand operand;
  std::vector<std::uint32_t> writers;  // indices into Code::instructions
  std::vector<std::uint32_t> readers;
  bool is_temporary = false;   // it lives within one basic block, and shares its place
  bool is_read_early = false;  // before any instruction can have written it
};

// Where the addresses in a function come from.
struct Pointer {
  enum class Kind : std::uint8_t { parameter, global_variable, shared_variable, dynamic_shared };
  Kind kind;
  std::uint64_t value;  // the offset among the kernel's parameters, or the variable's address
  std::string_view name;
  bool operator==(const Pointer&) const = default;
};

struct Code {
  struct alignas(64) Constant {
    Lanes<std::uint64_t> lanes;
  };

  const Function* function = nullptr;
  std::vector<Instruction> instructions;
  // Those of a kernel that give each block the same results. They run once, as a warp is made.
  std::vector<std::uint32_t> prologue;
  std::vector<std::vector<std::uint64_t>> branch_tables;  // indices into `instructions`
  std::vector<CallSite> calls;
  std::map<std::pair<std::uint64_t, unsigned>, Constant> constants;  // by value and width
  std::vector<std::shared_ptr<const void>> settings;                 // see isa/settings.hpp

  std::vector<Register> registers;
  std::vector<std::uint32_t> early_reads;  // those that are read early
  std::uint32_t place_count = 0;
  std::uint32_t register_bytes = 0;

  std::vector<LocalVariable> locals;
  std::vector<Operand> result_addresses;  // registers, as in LocalVariable
  std::vector<Operand> argument_addresses;
  std::set<const SharedVariable*> shared_variables;
  std::vector<Pointer> pointers;
  std::unique_ptr<SourceMap> source_map;  // null without -G

  [[nodiscard]] std::uint32_t index_of(const Instruction& instruction) const {
    return &instruction - instructions.data();
  }
  // The instruction that gives an operand its value, or null unless there is just one.
  [[nodiscard]] const Instruction* only_writer(const Operand& operand) const {
    if (!operand.is_register() || registers[operand.number].writers.size() != 1) return nullptr;
    return &instructions[registers[operand.number].writers[0]];
  }
  // Its index in `pointers` plus 1, or 0 if there is no room for it.
  std::uint8_t add_pointer(const Pointer& pointer);
};

// Calls use(operand, is_output) for each register of the instruction, inputs first.
template <class AnyInstruction, class Use>
void for_each_register(AnyInstruction& instruction, Use use) {
  if (instruction.guarded) use(instruction.guard, false);
  for (auto& operand : instruction.in) {
    if (operand.is_register()) use(operand, false);
  }
  for (auto& operand : instruction.out) use(operand, true);
}

// The passes over a function that has been decoded, in their order.

// Puts the instructions in the order that makes divergent lanes meet again; see reconvergence.cpp.
void order_for_reconvergence(Code& code);
// Fills in each register's writers and readers.
void find_register_uses(Code& code);
// Fills in each MemoryEffect::pointers.
void trace_pointers(Code& code);
void find_prologue(Code& code);
// Gives each register its place in a frame. For a debugger, none are shared.
void allocate_registers(Code& code, bool shares_places);

// For each instruction, whether it is the first of a basic block. Branches that pass `is_left_out`
// neither end a block nor begin one.
std::vector<bool> block_starts(const Code& code,
                               bool (*is_left_out)(const Code&, const Instruction&) = nullptr);

// The indices of the instructions that may run straight after one.
std::vector<std::uint64_t> successors_of(const Code& code, std::size_t index);

}  // namespace emulator
