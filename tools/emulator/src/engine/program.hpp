// The program's device code: the PTX of each source file, linked by name.
#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "engine/memory.hpp"
#include "ptx/syntax.hpp"

namespace emulator {

class Module;
struct Code;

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

  // The body is parsed and decoded when it is first needed.
  const Code& code() const;
  [[nodiscard]] std::uint64_t static_shared_bytes() const;  // with those of all that it calls
  [[nodiscard]] std::uint64_t local_bytes() const;

  mutable std::shared_ptr<const Code> decoded;
  mutable std::optional<std::uint64_t> known_shared_bytes;
};

class Module {
 public:
  // `text` must last as long as the program. Nothing is parsed until something is looked up.
  static Module& load(std::string_view text);
  // Sets every variable back to its initial value, as cudaDeviceReset does.
  static void reset_variables();

  // These look in this module, and then among the visible symbols of the others. Null if not found.
  const Function* function(std::string_view name);
  Allocation* variable(std::string_view name);  // __device__, __constant__ or __managed__

  // For the decoder.
  const ptx::Variable* shared_variable(std::string_view name);
  SourceLine source_line(const ptx::Location& location) const;

 private:
  struct Variable {
    ptx::Variable syntax;
    Module* module;
    Allocation* memory = nullptr;
  };

  explicit Module(std::string_view text) : text_(text) {}
  void parse();
  void initialize(const Variable& variable);
  template <class Symbol>
  Symbol* find(std::unordered_map<std::string_view, Symbol> Module::* table, std::string_view name);

  std::string_view text_;
  bool parsed_ = false;
  std::unordered_map<std::string_view, Function> functions_;
  std::unordered_map<std::string_view, Variable> variables_;
  std::unordered_map<std::uint32_t, const SourceFile*> files_;
};

// The function that a device-side function pointer names, or null.
const Function* function_at(std::uint64_t address);

}  // namespace emulator
