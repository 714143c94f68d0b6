#include "record/record_tables.hpp"

#include <fstream>
#include <ranges>
#include <sstream>

#include "record/stepper.hpp"

namespace emulator::record {

RecordTables::RecordTables(const LaunchNames& names) : names_(names) {
  for (const Array* argument : names.argument_arrays()) array(*argument);
}

// The number is taken first, since a type may refer to itself.
template <class Describe>
std::uint32_t RecordTables::number_in(const char* table, Key key, Describe describe) {
  if (const auto known = numbers_.find(key); known != numbers_.end()) return known->second;
  const std::uint32_t number = numbers_[key] = json[table].size();
  json[table].emplace_back();
  Json described = describe();
  json[table][number] = std::move(described);
  return number;
}

std::uint32_t RecordTables::place(const StepHead& step) {
  return number_in("places", {step.path, step.instruction}, [&] {
    Json frames = Json::array();
    const Instruction* instruction = step.instruction;
    for (const CallPath* path = step.path; path != nullptr;
         instruction = path->call, path = path->caller) {
      const SourceMap* map = path->code->source_map.get();
      for (int at = instruction->position; map != nullptr && (at = users_position(*map, at)) >= 0;
           at = map->positions[at].inlined_at)
        frames.push_back(describe_frame(*path, map->positions[at]));
    }
    return frames;
  });
}

Json RecordTables::describe_frame(const CallPath& path, const SourceMap::Position& position) {
  std::vector<const SourceVariable*> in_scope;
  std::string function;
  for (const auto* scope = position.scope; scope != nullptr && function.empty();
       scope = scope->parent) {
    in_scope.insert(in_scope.begin(), scope->variables.begin(), scope->variables.end());
    function = scope->function;
  }
  std::ranges::stable_sort(
      in_scope, {}, [](const SourceVariable* each) { return each->is_parameter ? 0 : each->line; });
  Json variables = Json::array();
  for (const SourceVariable* each : in_scope) {
    const bool is_declared = each->is_parameter || each->line <= position.line.number;
    const bool is_followed =
        each->is_parameter || !each->assignments.empty() || is_local_depot(each->symbol);
    if (is_declared && is_followed && !each->name.empty())
      variables.push_back(variable(path, *each));
  }
  return {{"name", function},
          {"file", file(*position.line.file)},
          {"line", position.line.number},
          {"variables", variables}};
}

std::uint32_t RecordTables::variable(const CallPath& path, const SourceVariable& variable) {
  return number_in("variables", {&path, &variable}, [&] {
    const std::uint64_t bytes = std::min(variable.type->bytes, max_variable_bytes);
    Json described{{"name", variable.name}, {"type", type(*variable.type)}, {"bytes", bytes}};
    for (const auto& [local_variable, local, offset] : path.code->source_map->locals) {
      if (local_variable == &variable)
        described["pointer"] = std::to_string(path.local_addresses[local] + offset);
    }
    for (const auto& [parameter, given] : names_.arguments()) {
      if (parameter != &variable) continue;
      for (const std::byte byte : given | std::views::take(bytes))
        described["argument"].push_back(static_cast<unsigned>(byte));
    }
    return described;
  });
}

std::uint32_t RecordTables::array(const Array& array) {
  return number_in("arrays", {&array, nullptr}, [&] {
    const bool is_shared = array.space == Space::shared;
    return Json{
        {"name", array.name},
        {"space", is_shared                        ? "shared"
                  : array.space == Space::constant ? "constant"
                                                   : "global"},
        {"address", array.address},
        {"pointer", std::to_string(array.address +
                                   (is_shared ? window_of(array.space, names_.grid_serial) : 0))},
        {"bytes", array.bytes},
        {"element", type(*array.element)},
        {"isSingle", array.is_single}};
  });
}

std::uint32_t RecordTables::type(const DataType& type) {
  return number_in("types", {&type, nullptr}, [&] {
    constexpr std::array kinds{"opaque", "bool",    "signed", "unsigned", "float",
                               "bfloat", "pointer", "array",  "record"};
    Json described{{"kind", kinds.at(static_cast<std::size_t>(type.kind))},
                   {"name", type.name},
                   {"bytes", type.bytes}};
    if (type.element != nullptr) described["element"] = this->type(*type.element);
    for (const auto& [name, member, offset, first_bit, bits] : type.members) {
      const Json entry{{"name", name},
                       {"type", this->type(*member)},
                       {"offset", offset},
                       {"firstBit", first_bit},
                       {"bits", bits}};
      described["members"].push_back(entry);
    }
    for (const auto& [value, name] : type.enumerators)
      described["enumerators"][std::to_string(value)] = name;
    return described;
  });
}

std::uint32_t RecordTables::file(const SourceFile& file) {
  return number_in("files", {&file, nullptr}, [&] {
    std::ostringstream text;
    text << std::ifstream(file.absolute_path).rdbuf();
    return Json{{"path", file.path}, {"text", text.str()}};
  });
}

}  // namespace emulator::record
