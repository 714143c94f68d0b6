#include "engine/program.hpp"

#include <cstring>
#include <utility>

#include "engine/function_builder.hpp"
#include "ptx/parser.hpp"
#include "report/diagnostic.hpp"
#include "support/names.hpp"
#include "support/text.hpp"

namespace emulator {
namespace {

// A function pointer is an index into this, counted from an address that no data has.
constexpr std::uint64_t first_function_address = 0x0f00'0000'0000;
constexpr std::uint64_t function_alignment = 16;

template <class Read>
auto reading_ptx(Read read) {
  try {
    return read();
  } catch (const ptx::SyntaxError& error) {
    throw Unsupported{fmt::format("some of this program's PTX ({})", error.what())};
  }
}

void lay_out_parameters(Function& kernel) {
  for (const ptx::Variable& parameter : kernel.syntax.parameters) {
    const std::uint32_t offset = (kernel.parameter_bytes + parameter.alignment - 1) /
                                 parameter.alignment * parameter.alignment;
    kernel.parameters.push_back({offset, static_cast<std::uint32_t>(parameter.bytes)});
    kernel.parameter_bytes = offset + parameter.bytes;
  }
}

}  // namespace

const Code& Function::code() const {
  if (!decoded) decoded = reading_ptx([&] { return FunctionBuilder(*this).build(); });
  return *decoded;
}

void Module::parse() {
  if (std::exchange(parsed_, true)) return;
  ptx::Module syntax = reading_ptx([&] { return ptx::parse_module(text_); });
  target = syntax.target;
  debug_sections_ = syntax.debug_sections;
  for (const ptx::File& file : syntax.files) files_[file.number] = &source_file(file.path);
  for (const ptx::Variable& variable : syntax.variables) {
    const bool is_dynamic_shared = variable.space == Space::shared && variable.bytes == 0;
    if (!variable.is_extern || is_dynamic_shared) variables_[variable.name] = {variable, this};
  }
  for (ptx::Function& definition : syntax.functions) {
    if (definition.body.data() == nullptr) continue;
    Function& function = functions_[definition.name];
    function.module = this;
    function.name = function_name(definition.name);
    function.syntax = std::move(definition);
    function.address = program.give_address(function);
    if (function.syntax.is_kernel) lay_out_parameters(function);
  }
}

template <class Symbol>
Symbol* Module::find(std::unordered_map<std::string_view, Symbol> Module::* table,
                     std::string_view name) {
  const auto defined_in = [&](Module* module) -> Symbol* {
    module->parse();
    const auto found = (module->*table).find(name);
    return found == (module->*table).end() ? nullptr : &found->second;
  };
  if (Symbol* own = defined_in(this)) return own;
  for (Module& module : program.modules) {
    Symbol* symbol = defined_in(&module);
    if (symbol != nullptr && symbol->syntax.is_visible) return symbol;
  }
  return nullptr;
}

const Function* Module::function(std::string_view name) { return find(&Module::functions_, name); }

const ptx::Variable* Module::shared_variable(std::string_view name) {
  const Variable* found = find(&Module::variables_, name);
  return found != nullptr && found->syntax.space == Space::shared ? &found->syntax : nullptr;
}

Allocation* Module::variable(std::string_view name) {
  Variable* found = find(&Module::variables_, name);
  if (found == nullptr || found->syntax.space == Space::shared) return nullptr;
  if (found->memory == nullptr) {
    const ptx::Variable& syntax = found->syntax;
    found->memory = &program.memory.allocate_variable(
        syntax.is_managed ? MemoryKind::managed : MemoryKind::device, syntax.space, syntax.bytes,
        variable_name(name));
    found->module->initialize(*found);
  }
  return found->memory;
}

void Module::initialize(const Variable& variable) {
  const unsigned element_bytes = ptx::size_of(variable.syntax.type);
  std::uint64_t offset = 0;
  const auto append = [&](const ptx::Operand& value, int byte) {
    std::uint64_t bits = immediate_bits(value, variable.syntax.type);
    if (value.kind == ptx::Operand::Kind::name) {
      const Function* callable = function(value.name);
      const Allocation* data = callable != nullptr ? nullptr : this->variable(value.name);
      if (callable != nullptr) program.note_address_taken(*callable);
      // What is left is a function such as __cxa_pure_virtual. A call through it is reported.
      bits += callable != nullptr ? callable->address : data != nullptr ? data->address : 0;
    }
    if (byte >= 0) bits >>= 8 * byte;
    if (offset + element_bytes > variable.memory->size)
      throw ptx::SyntaxError("a long initializer");
    std::memcpy(variable.memory->data + offset, &bits, element_bytes);
    offset += element_bytes;
  };
  reading_ptx([&] { ptx::parse_initializer(variable.syntax.initializer, append); });
}

void Module::reset_variables() {
  for (const auto& [name, variable] : variables_) {
    if (variable.memory == nullptr) continue;
    std::memset(variable.memory->bytes_to_write({0, variable.memory->size}), 0,
                variable.memory->size);
    initialize(variable);
  }
}

SourceLine Module::source_line(const ptx::Location& location) const {
  const auto file = files_.find(location.file);
  return file == files_.end() ? SourceLine{} : SourceLine{file->second, location.line};
}

ptx::DebugInfo& Module::debug_info() {
  return debug_info_ ? *debug_info_ : debug_info_.emplace(debug_sections_);
}

const Function* Program::function_at(std::uint64_t address) const {
  const std::uint64_t index = (address - first_function_address) / function_alignment;
  return address % function_alignment == 0 && index < functions_.size() ? functions_[index]
                                                                        : nullptr;
}

std::uint64_t Program::give_address(const Function& function) {
  functions_.push_back(&function);
  return first_function_address + (functions_.size() - 1) * function_alignment;
}

void Program::note_address_taken(const Function& function) {
  if (function.syntax.is_kernel || std::ranges::count(address_taken_, &function) != 0) return;
  address_taken_.push_back(&function);
}

void Program::give_ids(Code& code) {
  for (Instruction& instruction : code.instructions) {
    instruction.id = listing_.size();
    listing_.emplace_back(&instruction, &code);
  }
}

}  // namespace emulator
