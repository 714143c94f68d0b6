// The program's device code: the PTX of each source file, linked by name.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "engine/addresses.hpp"
#include "engine/card.hpp"
#include "engine/code.hpp"
#include "engine/memory.hpp"
#include "ptx/debug_info.hpp"

namespace emulator {

class Decoder;
class Module;
class Program;

// What a function and all that it may call have in them.
struct Reach {
  std::vector<const Code*> codes;
  std::uint64_t shared_bytes = 0;  // of its static shared memory
  unsigned registers = 0;
  bool calls_through_pointers = false;
  bool communicates = false;  // some instruction must run in order
  bool releases = false;      // it has a fence or a release, or launches work
  bool has_barrier_objects = false;
  bool has_matrices = false;
  bool uses_heap = false;
  bool prints = false;
  bool is_repeatable = true;  // its effects follow from memory alone, and are all on memory

  struct GlobalAccess {
    const Code* code;
    MemoryEffect effect;
  };
  std::vector<GlobalAccess> global_accesses;  // one of each sort

  // The least and the greatest of their instructions' ids.
  [[nodiscard]] std::pair<std::uint32_t, std::uint32_t> ids() const;
};

struct Function {
  Module* module = nullptr;
  ptx::Function syntax;
  std::string name;           // as in the source, with no parameters: "reduce<2>"
  std::uint64_t address = 0;  // what a pointer to it holds in device code

  // Where each of a kernel's parameters lies in the buffer that a launch passes.
  struct Parameter {
    std::uint32_t offset;
    std::uint32_t bytes;
  };
  std::vector<Parameter> parameters;
  std::uint32_t parameter_bytes = 0;

  // These are worked out when they are first needed. A launch needs them before its threads run.
  const Code& code() const;
  const Reach& reach() const;

  [[nodiscard]] std::uint64_t static_shared_bytes() const { return reach().shared_bytes; }
  [[nodiscard]] BlockNeeds block_needs(unsigned threads, std::uint64_t dynamic_shared_bytes) const {
    return {threads, reach().registers, static_shared_bytes() + dynamic_shared_bytes};
  }

  mutable std::unique_ptr<const Code> decoded;
  mutable std::optional<Reach> known_reach;
};

class Module {
 public:
  Module(Program& program, std::string text) : program(program), text_(std::move(text)) {}

  // These look in this module, and then among the visible symbols of the others. Null if not found.
  const Function* function(std::string_view name);
  Allocation* variable(std::string_view name);  // __device__, __constant__ or __managed__
  const ptx::Variable* shared_variable(std::string_view name);

  // Sets every variable back to its initial value.
  void reset_variables();

  [[nodiscard]] SourceLine source_line(const ptx::Location& location) const;
  // It holds nothing unless the module was compiled with -G.
  ptx::DebugInfo& debug_info();

  Program& program;
  ptx::Target target;  // known once something has been looked up

 private:
  struct Variable {
    ptx::Variable syntax;
    Module* module;
    Allocation* memory = nullptr;
  };

  void parse();
  void initialize(const Variable& variable);
  template <class Symbol>
  Symbol* find(std::unordered_map<std::string_view, Symbol> Module::* table, std::string_view name);

  std::string text_;
  bool parsed_ = false;
  ptx::DebugSections debug_sections_;
  std::optional<ptx::DebugInfo> debug_info_;
  std::unordered_map<std::string_view, Function> functions_;
  std::unordered_map<std::string_view, Variable> variables_;
  std::unordered_map<std::uint32_t, const SourceFile*> files_;
};

// The engine is given its instructions, and knows none of them by name.
struct InstructionSet {
  Execute (*decode)(Decoder& decoder);  // null for a statement that it does not have
  void (*simplify)(Code& code);  // rewrites instructions, once their registers' uses are known
};

class Program {
 public:
  Program(Memory& memory, InstructionSet instruction_set)
      : memory(memory), instruction_set(instruction_set) {}

  // Nothing is parsed until something is looked up.
  Module& load(std::string text) { return modules.emplace_back(*this, std::move(text)); }

  // The function that a device-side function pointer names, or null.
  [[nodiscard]] const Function* function_at(std::uint64_t address) const;
  std::uint64_t give_address(const Function& function);
  // A call through a pointer may then lead to this function.
  void note_address_taken(const Function& function);
  [[nodiscard]] const std::vector<const Function*>& address_taken() const { return address_taken_; }

  [[nodiscard]] const Instruction& instruction(std::uint32_t id) const {
    return *listing_[id].first;
  }
  [[nodiscard]] const Code& code_of(std::uint32_t id) const { return *listing_[id].second; }
  [[nodiscard]] std::uint32_t end_of_ids() const { return listing_.size(); }
  void give_ids(Code& code);

  Memory& memory;
  const InstructionSet instruction_set;
  std::deque<Module> modules;
  SharedVariables shared_variables;
  std::map<std::string, Builtin, std::less<>> builtins;

 private:
  std::vector<const Function*> functions_;
  std::vector<const Function*> address_taken_;
  std::vector<std::pair<const Instruction*, const Code*>> listing_{{}};  // by id
};

}  // namespace emulator
