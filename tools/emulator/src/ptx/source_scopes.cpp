#include "ptx/source_scopes.hpp"

#include <algorithm>

namespace emulator::ptx {
namespace {

class ScopeMarker {
 public:
  // The first locations are those of the statements, in their order.
  explicit ScopeMarker(Body& body) : body_(body) {
    std::vector<Location> own;
    std::optional<int> at_last_jump;
    for (Statement& statement : body.statements) {
      own.push_back(statement.location >= 0 ? body.locations[statement.location] : Location{});
      own.back().is_inherited = at_last_jump == statement.location;
      if (statement.opcode == "bra.uni") at_last_jump = statement.location;
      statement.location = static_cast<int>(own.size()) - 1;
    }
    body.locations = std::move(own);
    for (const Label& label : body.labels) labels_[label.name] = label.statement;
    for (std::size_t i = 0; i < body.statements.size(); ++i) {
      const std::vector<Operand>& operands = body.statements[i].operands;
      if (operands.empty() || operands[0].kind == Operand::Kind::address) continue;
      writers_.emplace(operands[0].name, i);
      for (const Operand& part : operands[0].parts) writers_.emplace(part.name, i);
    }
  }

  void mark(const SourceScope& scope, int inlined_at) {
    if (scope.called_at.line != 0) {
      body_.locations.push_back(
          {scope.called_at.file, scope.called_at.line, inlined_at, scope.parent});
      inlined_at = static_cast<int>(body_.locations.size()) - 1;
    }
    for (std::size_t i = first_of(scope); i < statement_at(scope.end_label); ++i) {
      body_.locations[i].scope = &scope;
      body_.locations[i].inlined_at = inlined_at;
    }
    // A range runs from a scope's first statement to its last, and may span another's.
    std::vector<const SourceScope*> children = scope.children;
    std::ranges::stable_sort(children, {},
                             [&](const SourceScope* each) { return first_of(*each); });
    for (const SourceScope* child : children) mark(*child, inlined_at);
  }

  void bind(const SourceScope& scope, const SourceVariable& variable) {
    std::size_t newest = 0;  // the statement that wrote its last value
    for (const auto& [label, source, constant] : variable.assignments) {
      const Binding binding{&variable, &scope, source, constant};
      if (label.empty() && !source.empty()) {
        bind_after_writers(binding);
        continue;
      }
      const std::size_t at = label.empty() ? first_of(scope) : statement_at(label);
      const std::size_t written = last_writer(source, at);
      // nvcc may name the value that a variable had where branches joined after a newer one.
      if (written < newest && !has_branch(newest, at)) continue;
      newest = written;
      add(binding, at);
    }
  }

 private:
  [[nodiscard]] std::size_t statement_at(std::string_view label) const {
    const auto found = labels_.find(label);
    return found != labels_.end() ? found->second : body_.statements.size();
  }
  [[nodiscard]] std::size_t first_of(const SourceScope& scope) const {
    return statement_at(scope.first_label);
  }

  // Of those before a statement. With none, it is that statement.
  [[nodiscard]] std::size_t last_writer(std::string_view source, std::size_t before) const {
    std::size_t last = before;
    for (auto [writer, end] = writers_.equal_range(source); !source.empty() && writer != end;
         ++writer) {
      if (writer->second < before) last = writer->second;
    }
    return last;
  }
  [[nodiscard]] bool has_branch(std::size_t first, std::size_t end) const {
    while (first < end && !body_.statements[first].opcode.starts_with("br")) ++first;
    return first != end;
  }

  void add(const Binding& binding, std::size_t statement) {
    if (statement < body_.statements.size()) body_.locations[statement].bindings.push_back(binding);
  }

  // nvcc keeps a bool as a predicate, and names the register that gets a copy where one is needed.
  void bind_after_writers(Binding binding) {
    const auto [first, end] = writers_.equal_range(binding.source);
    for (auto writer = first; writer != end; ++writer) {
      const Statement& statement = body_.statements[writer->second];
      const std::vector<Operand>& operands = statement.operands;
      if (binding.variable->type->kind == DataType::Kind::boolean &&
          statement.opcode == "selp.u16" && operands.size() == 4 && operands[1].value == 1 &&
          operands[3].name != binding.source && std::next(first) == end) {
        binding.source = operands[3].name;
        return bind_after_writers(binding);
      }
      add(binding, writer->second + 1);
    }
  }

  Body& body_;
  std::map<std::string_view, std::size_t> labels_;
  std::multimap<std::string_view, std::size_t> writers_;
};

}  // namespace

void add_source_scopes(Body& body, const SourceScope* function) {
  ScopeMarker marker(body);
  if (function == nullptr) return;
  marker.mark(*function, -1);
  for_each_variable(*function, [&](const SourceScope& scope, const SourceVariable& variable) {
    marker.bind(scope, variable);
  });
}

}  // namespace emulator::ptx
