#include "engine/source_map.hpp"

#include <algorithm>
#include <set>

#include "engine/function_builder.hpp"
#include "ptx/inliner.hpp"
#include "ptx/parser.hpp"
#include "ptx/source_scopes.hpp"

namespace emulator {
namespace {

bool is_users(const Module& module, const ptx::SourceScope& scope) {
  const SourceLine line = module.source_line(scope.declared_at);
  return line && line.file->is_users();
}

// Reads each function once, however often it is inlined. Its copies share its local memory.
class Definitions {
 public:
  Definitions(Module& module, SourceMap& map, std::vector<DepotPart>& depot)
      : module_(module), map_(map), depot_(depot) {}

  const ptx::Definition* find(std::string_view name) {
    const Function* function = module_.function(name);
    if (function == nullptr || function->module != &module_ ||
        module_.program.builtins.contains(name))
      return nullptr;
    return &of(*function);
  }

  const ptx::Definition& of(const Function& function) {
    const auto [place, is_new] = known_.try_emplace(&function);
    ptx::Definition& definition = place->second;
    if (!is_new) return definition;
    definition = {&function.syntax, ptx::parse_body(function.syntax.body)};
    const std::vector<ptx::Label>& labels = definition.body.labels;
    const ptx::SourceScope* scope =
        labels.empty() ? nullptr : module_.debug_info().function_at(labels[0].name);
    ptx::add_source_scopes(definition.body, scope);
    add_locals(definition.body, scope);
    return definition;
  }

 private:
  void add_locals(ptx::Body& body, const ptx::SourceScope* function) {
    std::set<std::uint64_t> starts;
    std::multimap<std::uint64_t, const ptx::SourceVariable*> shown;
    const auto add = [&](const ptx::SourceScope& scope, const ptx::SourceVariable& variable) {
      if (!is_local_depot(variable.symbol)) return;
      starts.insert(variable.offset);
      if (is_users(module_, scope)) shown.emplace(variable.offset, &variable);
    };
    if (function != nullptr) ptx::for_each_variable(*function, add);

    for (const DepotPart& part : split_local_depot(body, starts)) {
      for (auto [at, end] = shown.equal_range(part.start); at != end; ++at)
        map_.locals.push_back({at->second, depot_.size(), part.lead});
      depot_.push_back(part);
    }
  }

  Module& module_;
  SourceMap& map_;
  std::vector<DepotPart>& depot_;
  std::map<const Function*, ptx::Definition> known_;
};

}  // namespace

ptx::Body read_body_for_debugger(const Function& function, SourceMap& map,
                                 std::vector<DepotPart>& depot) {
  Definitions definitions(*function.module, map, depot);
  ptx::Body body = ptx::inline_calls(
      definitions.of(function), [&](std::string_view name) { return definitions.find(name); },
      map.names);
  ptx::promote_parameters(body, map.names);
  for (const ptx::Location& location : body.locations) {
    map.positions.push_back({function.module->source_line(location), location.scope,
                             location.inlined_at, location.is_inherited});
  }
  return body;
}

void find_assignments(FunctionBuilder& builder, const ptx::Location& location,
                      SourceMap::Position& position) {
  position.assignments.clear();
  for (const auto& [variable, scope, source, constant] : location.bindings) {
    if (!is_users(*builder.function().module, *scope)) continue;
    const auto value =
        source.empty() ? builder.constant(constant, 8) : builder.find_register(source);
    if (value) position.assignments.push_back({variable, *value});
  }
}

void restore_read_only_loads(Code& code) {
  const Function& kernel = *code.function;
  Pointers read_only = 0;
  for (std::size_t i = 0; i < kernel.parameters.size(); ++i) {
    if (!kernel.syntax.parameters[i].is_read_only) continue;
    const Pointer parameter{Pointer::Kind::parameter, kernel.parameters[i].offset};
    if (const unsigned number = code.add_pointer(parameter))
      read_only |= Pointers{1} << (number - 1);
  }
  for (Instruction& instruction : code.instructions) {
    MemoryEffect& memory = instruction.memory;
    if (instruction.is_plain(AccessKind::load) && !memory.is_strong() &&
        (memory.pointers & read_only) != 0 && (memory.pointers & ~read_only) == 0)
      memory.cache = MemoryEffect::Cache::read_only;
  }
}

}  // namespace emulator
