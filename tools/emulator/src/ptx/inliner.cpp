#include "ptx/inliner.hpp"

#include <algorithm>
#include <map>
#include <span>
#include <utility>

namespace emulator::ptx {
namespace {

constexpr std::size_t max_statements = 50'000;

using Renames = std::map<std::string_view, std::string_view>;

void rename(Operand& operand, const Renames& renames) {
  if (const auto found = renames.find(operand.name); found != renames.end())
    operand.name = found->second;
  for (Operand& part : operand.parts) rename(part, renames);
}

// call (results), function, (arguments);
struct Call {
  explicit Call(std::span<const Operand> operands) {
    const auto take_list = [&] {
      if (operands.empty() || operands[0].kind != Operand::Kind::list)
        return std::span<const Operand>();
      return std::span(std::exchange(operands, operands.subspan(1))[0].parts);
    };
    results = take_list();
    if (!operands.empty()) callee = std::exchange(operands, operands.subspan(1))[0].name;
    arguments = take_list();
  }

  std::span<const Operand> results, arguments;
  std::string_view callee;
};

class Inliner {
 public:
  Inliner(const FindDefinition& find, std::deque<std::string>& names)
      : find_(find), names_(names) {}

  // Appends a copy of a function. `call` is null for the outermost.
  void append(const Definition& definition, const Statement* call, const Renames& renames) {
    const Body& own = definition.body;
    const std::uint32_t first_scope = body.parent_scope.size();
    const int first_location = static_cast<int>(body.locations.size());
    append_declarations(own, call, renames);

    active_.push_back(&definition);
    const std::string_view end_label = new_name("$end");
    std::vector<std::size_t> new_index;
    for (Statement statement : own.statements) {
      new_index.push_back(body.statements.size());
      statement.scope += first_scope;
      statement.location += first_location;
      for (Operand& operand : statement.operands) rename(operand, renames_in(statement, renames));
      if (call == nullptr || !statement.opcode.starts_with("ret")) {
        append_statement(std::move(statement));
      } else if (new_index.size() == own.statements.size()) {
        append_placeholder(statement);
      } else {
        statement.opcode = "bra";
        statement.operands = {{.kind = Operand::Kind::name, .name = end_label}};
        body.statements.push_back(std::move(statement));
      }
    }
    active_.pop_back();

    new_index.push_back(body.statements.size());
    body.labels.push_back({end_label, first_scope, new_index.back()});
    for (const Label& label : own.labels) {
      body.labels.push_back(
          {label.name, label.scope + first_scope, new_index[label.statement], label.targets});
    }
  }

  Body body;

 private:
  std::string_view new_name(const char* stem) {
    return names_.emplace_back(stem + std::to_string(names_.size()));
  }

  // The copy is a scope inside that of the call, so its registers and labels keep their names. Its
  // .param variables get new ones, since a callee must see them past its own.
  void append_declarations(const Body& own, const Statement* call, const Renames& formals) {
    const std::uint32_t first_scope = body.parent_scope.size();
    const int first_location = static_cast<int>(body.locations.size());
    for (const std::uint32_t parent : own.parent_scope)
      body.parent_scope.push_back(first_scope + parent);
    if (call != nullptr) body.parent_scope[first_scope] = call->scope;
    for (Location location : own.locations) {
      location.inlined_at = location.inlined_at >= 0 ? first_location + location.inlined_at
                            : call != nullptr        ? call->location
                                                     : -1;
      body.locations.push_back(std::move(location));
    }
    for (Variable variable : own.variables) {
      variable.scope += first_scope;
      if (variable.space == Space::param) {
        Renames& renames = in_calls_.try_emplace(variable.scope, formals).first->second;
        variable.name = renames[variable.name] = new_name("$param");
      }
      body.variables.push_back(variable);
    }
  }

  // nvcc puts each call in braces of its own, with the variables for its arguments.
  const Renames& renames_in(const Statement& statement, const Renames& formals) const {
    const auto found = in_calls_.find(statement.scope);
    return found != in_calls_.end() ? found->second : formals;
  }

  // A statement that does nothing, but keeps the location of one that has gone.
  void append_placeholder(const Statement& gone) {
    body.statements.push_back({"mov.b32",
                               {},
                               {{.kind = Operand::Kind::name, .name = "_"}, {}},
                               gone.scope,
                               gone.location});
  }

  void append_statement(Statement statement) {
    const bool may_inline = statement.opcode.starts_with("call") && !statement.guard &&
                            body.statements.size() < max_statements;
    const Call call(statement.operands);
    const Definition* callee = may_inline ? find_(call.callee) : nullptr;
    if (callee == nullptr || std::ranges::count(active_, callee) != 0 ||
        call.results.size() != callee->function->results.size() ||
        call.arguments.size() != callee->function->parameters.size()) {
      return body.statements.push_back(std::move(statement));
    }
    Renames formals;
    for (std::size_t i = 0; i < call.results.size(); ++i)
      formals[callee->function->results[i].name] = call.results[i].name;
    for (std::size_t i = 0; i < call.arguments.size(); ++i)
      formals[callee->function->parameters[i].name] = call.arguments[i].name;
    append_placeholder(statement);
    append(*callee, &statement, formals);
  }

  const FindDefinition& find_;
  std::deque<std::string>& names_;
  std::vector<const Definition*> active_;
  std::map<std::uint32_t, Renames> in_calls_;  // by scope
};

}  // namespace

Body inline_calls(const Definition& root, const FindDefinition& find,
                  std::deque<std::string>& names) {
  Inliner inliner(find, names);
  inliner.append(root, nullptr, {});
  return std::move(inliner.body);
}

}  // namespace emulator::ptx
