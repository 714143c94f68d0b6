#include "engine/function_builder.hpp"

#include <algorithm>
#include <bit>

#include "engine/decoder.hpp"
#include "engine/describe.hpp"
#include "engine/local_depot.hpp"
#include "ptx/parser.hpp"
#include "support/text.hpp"

namespace emulator {
namespace {

// A kernel may hold an instruction that the emulator lacks, as long as no thread reaches it.
void refuse(Warp& warp, const Instruction& instruction, Mask /*lanes*/) {
  throw Unsupported{fmt::format("the PTX instruction {}", instruction.text),
                    user_line(warp, instruction)};
}

// What another block may see before this one ends, or what may see another's work, runs in order.
// The exception is an atomic whose result nothing reads, which can be kept for later.
Ordering ordering_of(const Code& code, const Instruction& instruction) {
  const MemoryEffect& memory = instruction.memory;
  if (!memory.may_be_global() || !memory.is_strong()) return instruction.ordering;
  const auto is_read = [&](const Operand& out) {
    return !code.registers[out.number].readers.empty();
  };
  const bool can_wait = instruction.reduce != nullptr && memory.order == Order::relaxed &&
                        memory.scope != Scope::system &&
                        std::ranges::none_of(instruction.out, is_read);
  return can_wait ? Ordering::unless_deferred : Ordering::in_order;
}

}  // namespace

std::uint64_t immediate_bits(const ptx::Operand& number, Type type) {
  using Kind = ptx::Operand::Kind;
  if (type == Type::pred) return number.value != 0 ? all_lanes : 0;
  const bool wants_f32 = type == Type::f32 && number.kind != Kind::f32;
  const bool wants_f64 = type == Type::f64 && number.kind != Kind::f64;
  if (!wants_f32 && !wants_f64) return number.value;
  double real = static_cast<double>(static_cast<std::int64_t>(number.value));
  if (number.kind == Kind::f64) real = std::bit_cast<double>(number.value);
  if (number.kind == Kind::f32)
    real = std::bit_cast<float>(static_cast<std::uint32_t>(number.value));
  return wants_f64 ? std::bit_cast<std::uint64_t>(real)
                   : std::bit_cast<std::uint32_t>(static_cast<float>(real));
}

FunctionBuilder::FunctionBuilder(const Function& function) : function_(function) {
  code_->function = &function;
  std::vector<DepotPart> depot;
  if (function.module->target.is_for_debugger) {
    code_->source_map = std::make_unique<SourceMap>();
    body_ = read_body_for_debugger(function, *code_->source_map, depot);
  } else {
    body_ = ptx::parse_body(function.syntax.body);
    depot = split_local_depot(body_);
  }
  for (const auto& variable : body_.variables)
    variables_[{variable.scope, variable.name}] = &variable;
  for (const auto& label : body_.labels) labels_[{label.scope, label.name}] = &label;
  for (const DepotPart& part : depot) {
    code_->locals.push_back({part.name, part.bytes, false, new_register(8)});
  }
  if (function.syntax.is_kernel) return;
  code_->result_addresses.resize(function.syntax.results.size());
  code_->argument_addresses.resize(function.syntax.parameters.size());
  for (Operand& address : code_->result_addresses) address = new_register(8);
  for (Operand& address : code_->argument_addresses) address = new_register(8);
}

std::unique_ptr<const Code> FunctionBuilder::build() {
  body_.statements.push_back({.opcode = "ret"});  // for a body that ends with none
  std::vector<std::uint64_t> first_instruction;
  for (const ptx::Statement& statement : body_.statements) {
    first_instruction.push_back(code_->instructions.size());
    decode(statement);
  }

  // Until now a branch's target has been the index of a statement.
  for (Instruction& instruction : code_->instructions) {
    if (instruction.flow == Flow::branch) {
      instruction.immediate = first_instruction[instruction.immediate];
    }
  }
  for (auto& table : code_->branch_tables) {
    for (std::uint64_t& target : table) target = first_instruction[target];
  }

  const bool is_for_debugger = function_.module->target.is_for_debugger;
  order_for_reconvergence(*code_);
  find_register_uses(*code_);
  program().instruction_set.simplify(*code_);
  trace_pointers(*code_);
  if (is_for_debugger) restore_read_only_loads(*code_);
  if (function_.syntax.is_kernel && !is_for_debugger) find_prologue(*code_);
  allocate_registers(*code_, !is_for_debugger);
  for (Instruction& instruction : code_->instructions) {
    instruction.ordering = ordering_of(*code_, instruction);
    instruction.is_simple = instruction.flow == Flow::next && !instruction.guarded &&
                            instruction.ordering == Ordering::free && instruction.matrix == nullptr;
  }
  program().give_ids(*code_);
  return std::move(code_);
}

void FunctionBuilder::decode(const ptx::Statement& statement) {
  scope_ = statement.scope;
  if (const int at = statement.location; code_->source_map && at >= 0)
    find_assignments(*this, body_.locations[at], code_->source_map->positions[at]);
  Decoder decoder(*this, statement);
  try {
    decoder.instruction.execute = program().instruction_set.decode(decoder);
    if (decoder.instruction.execute == nullptr || !decoder.finished()) throw UnsupportedForm{};
  } catch (const UnsupportedForm&) {
    return append({.execute = refuse}, statement);
  }
  for (Instruction& move : decoder.before) append(std::move(move), statement);
  append(std::move(decoder.instruction), statement);
  for (Instruction& move : decoder.after) append(std::move(move), statement);
}

void FunctionBuilder::append(Instruction instruction, const ptx::Statement& statement) {
  if (!instruction.synthetic) instruction.text = statement.opcode;
  instruction.position = statement.location;
  instruction.is_approximate = statement.opcode.find(".approx") != std::string_view::npos ||
                               statement.opcode.find(".full") != std::string_view::npos;
  instruction.starts_rolled_loop = statement.follows_nounroll;
  if (statement.guard) {
    const std::optional<Operand> guard = find_register(statement.guard->name);
    if (!guard || guard->width != 0) throw ptx::SyntaxError("a guard that is not a predicate");
    instruction.guarded = true;
    instruction.guard = *guard;
    instruction.guard.negated = statement.guard->negated;
  }
  for (int at = statement.location; at >= 0 && !instruction.line;) {
    const SourceLine line = function_.module->source_line(body_.locations[at]);
    if (!instruction.innermost) instruction.innermost = line;
    if (line && line.file->is_users()) instruction.line = line;
    instruction.is_from_library |= line && line.file->owner == SourceFile::Owner::library;
    at = body_.locations[at].inlined_at;
  }
  code_->instructions.push_back(std::move(instruction));
}

template <class Value>
const Value* FunctionBuilder::find_in_scope(const std::map<ScopedName, const Value*>& names,
                                            std::string_view name) {
  for (std::uint32_t scope = scope_;; scope = body_.parent_scope[scope]) {
    if (const auto found = names.find({scope, name}); found != names.end()) return found->second;
    if (scope == 0) return nullptr;
  }
}

std::optional<Operand> FunctionBuilder::find_register(std::string_view name, unsigned half) {
  const ptx::Variable* declaration = find_in_scope(variables_, name);
  if (declaration == nullptr) {  // %r12 is declared by %r<13>
    declaration =
        find_in_scope(variables_, name.substr(0, name.find_last_not_of("0123456789") + 1));
    if (declaration != nullptr && declaration->register_count == 0) return std::nullopt;
  }
  if (declaration == nullptr || declaration->space != Space::reg) return std::nullopt;
  if (declaration->bytes != ptx::size_of(declaration->type)) throw UnsupportedForm{};  // a vector
  const auto [place, is_new] = registers_.try_emplace({{declaration->scope, name}, half});
  if (is_new) place->second = new_register(width_of(declaration->type), name);
  return place->second;
}

Operand FunctionBuilder::new_register(std::uint8_t width, std::string_view name) {
  const Operand operand{.number = static_cast<std::uint32_t>(code_->registers.size()),
                        .width = width};
  code_->registers.push_back({name, operand});
  return operand;
}

Operand FunctionBuilder::constant(std::uint64_t bits, std::uint8_t width) {
  if (width != 8) bits = (bits & UINT32_MAX) * 0x1'0000'0001;  // two lanes in each element
  Code::Constant& constant = code_->constants[{bits, width}];
  constant.lanes.fill(bits);
  return {.constant = reinterpret_cast<const std::byte*>(constant.lanes.data()), .width = width};
}

std::size_t FunctionBuilder::local_index(std::string_view name) {
  const ptx::Variable* declaration = find_in_scope(variables_, name);
  if (declaration == nullptr || declaration->space == Space::reg) throw UnsupportedForm{};
  // Each call declares its own param0, and so on. Those of one size can share their memory.
  auto& locals = code_->locals;
  const auto found = std::ranges::find_if(locals, [&](const LocalVariable& local) {
    return local.name == name && local.bytes == declaration->bytes;
  });
  if (found != locals.end()) return found - locals.begin();
  locals.push_back({name, declaration->bytes, declaration->space == Space::param, new_register(8)});
  return locals.size() - 1;
}

std::optional<FunctionBuilder::Symbol> FunctionBuilder::parameter(std::string_view name) {
  const ptx::Function& syntax = function_.syntax;
  for (std::size_t i = 0; i < syntax.parameters.size(); ++i) {
    if (syntax.parameters[i].name != name) continue;
    if (syntax.is_kernel) return Symbol{constant(function_.parameters[i].offset, 8), Space::param};
    return Symbol{code_->argument_addresses[i], Space::local};
  }
  for (std::size_t i = 0; i < code_->result_addresses.size(); ++i) {
    if (syntax.results[i].name == name) return Symbol{code_->result_addresses[i], Space::local};
  }
  return std::nullopt;
}

Operand FunctionBuilder::address_of(const Pointer& variable) {
  Operand address = constant(variable.value, 8);
  address.pointer = code_->add_pointer(variable);
  return address;
}

FunctionBuilder::Symbol FunctionBuilder::shared_symbol(const ptx::Variable& declaration) {
  const SharedVariable& variable = program().shared_variables.declared_by(declaration);
  code_->shared_variables.insert(&variable);
  const auto kind =
      declaration.bytes == 0 ? Pointer::Kind::dynamic_shared : Pointer::Kind::shared_variable;
  return {address_of({kind, variable.address(), declaration.name}), Space::shared};
}

FunctionBuilder::Symbol FunctionBuilder::symbol(std::string_view name) {
  if (const ptx::Variable* own = find_in_scope(variables_, name)) {
    if (own->space == Space::shared) return shared_symbol(*own);
    if (own->space != Space::local && own->space != Space::param) throw UnsupportedForm{};
    const std::size_t index = local_index(name);
    return {code_->locals[index].address, Space::local};
  }
  if (const auto found = parameter(name)) return *found;
  Module& module = *function_.module;
  if (const ptx::Variable* shared = module.shared_variable(name)) return shared_symbol(*shared);
  if (const Allocation* data = module.variable(name)) {
    return {address_of({Pointer::Kind::global_variable, data->address, name}), data->space};
  }
  const Function* callable = module.function(name);
  if (callable == nullptr) throw UnsupportedForm{};
  program().note_address_taken(*callable);
  return {constant(callable->address, 8), Space::global};
}

const ptx::Label& FunctionBuilder::label(std::string_view name) {
  const ptx::Label* found = find_in_scope(labels_, name);
  if (found == nullptr) throw UnsupportedForm{};
  return *found;
}

}  // namespace emulator
