// A .param variable that is only ever stored and loaded in the same pieces can be a register for
// each piece.
#include <algorithm>
#include <map>
#include <span>

#include "ptx/inliner.hpp"

namespace emulator::ptx {
namespace {

// ld.param.TYPE value, [variable+offset], or the same with st, or with a vector of values.
struct ParameterAccess {
  static std::optional<ParameterAccess> in(const Statement& statement) {
    const bool is_store = statement.opcode.starts_with("st.param.");
    const auto type = type_named(statement.opcode.substr(statement.opcode.rfind('.') + 1));
    if ((!is_store && !statement.opcode.starts_with("ld.param.")) || !type ||
        statement.operands.size() != 2)
      return {};
    const Operand& address = statement.operands[is_store ? 0 : 1];
    const Operand& value = statement.operands[is_store ? 1 : 0];
    if (address.kind != Operand::Kind::address) return {};
    return ParameterAccess{is_store, *type, address.parts[0].name, address.parts[0].value,
                           value.parts.empty() ? std::span(&value, 1) : std::span(value.parts)};
  }

  [[nodiscard]] std::uint64_t offset_of(std::size_t i) const { return offset + i * size_of(type); }

  [[nodiscard]] std::string_view opcode_of_move() const {
    if (size_of(type) == 8) return "mov.b64";
    if (is_store || size_of(type) == 4) return is_signed(type) ? "mov.s32" : "mov.b32";
    if (size_of(type) == 2) return is_signed(type) ? "cvt.s32.s16" : "cvt.u32.u16";
    return is_signed(type) ? "cvt.s32.s8" : "cvt.u32.u8";
  }

  bool is_store;
  Type type;
  std::string_view variable;
  std::uint64_t offset;
  std::span<const Operand> values;
};

struct Piece {
  unsigned bytes;
  std::string_view register_name;
};
using Pieces = std::map<std::uint64_t, Piece>;  // by offset
using Promoted = std::map<std::string_view, Pieces>;

void rule_out(const Operand& operand, Promoted& promoted) {
  promoted.erase(operand.name);
  for (const Operand& part : operand.parts) rule_out(part, promoted);
}

// A load may be narrower than the store, as that of a char is.
bool fits(const ParameterAccess& access, const Pieces& pieces) {
  const unsigned bytes = size_of(access.type);
  for (std::size_t i = 0; i < access.values.size(); ++i) {
    const auto piece = pieces.find(access.offset_of(i));
    if (piece == pieces.end() || piece->second.bytes < bytes) return false;
    if (piece->second.bytes != bytes && (access.is_store || piece->second.bytes == 8)) return false;
    const auto next = std::next(piece);
    if (next != pieces.end() && next->first < piece->first + bytes) return false;
  }
  return true;
}

Promoted choose_promoted(const Body& body) {
  Promoted promoted;
  for (const Variable& variable : body.variables) {
    if (variable.space == Space::param) promoted[variable.name];
  }
  for (const Statement& statement : body.statements) {
    const auto store = ParameterAccess::in(statement);
    if (!store || !store->is_store || !promoted.contains(store->variable)) continue;
    for (std::size_t i = 0; i < store->values.size(); ++i)
      promoted[store->variable][store->offset_of(i)] = {size_of(store->type)};
  }
  for (const Statement& statement : body.statements) {
    const auto access = ParameterAccess::in(statement);
    const auto found = access ? promoted.find(access->variable) : promoted.end();
    if (access && found != promoted.end() && fits(*access, found->second)) continue;
    for (const Operand& operand : statement.operands) rule_out(operand, promoted);
  }
  return promoted;
}

}  // namespace

void promote_parameters(Body& body, std::deque<std::string>& names) {
  Promoted promoted = choose_promoted(body);
  for (auto& [variable, pieces] : promoted) {
    for (auto& [offset, piece] : pieces) {
      piece.register_name =
          names.emplace_back(std::string(variable) + '+' + std::to_string(offset));
      const Type type = piece.bytes == 8 ? Type::b64 : Type::b32;
      body.variables.push_back({.name = piece.register_name, .type = type, .bytes = size_of(type)});
    }
  }

  std::vector<Statement> statements;
  std::vector<std::size_t> new_index;
  for (Statement& statement : body.statements) {
    new_index.push_back(statements.size());
    const auto access = ParameterAccess::in(statement);
    if (!access || !promoted.contains(access->variable)) {
      statements.push_back(std::move(statement));
      continue;
    }
    for (std::size_t i = 0; i < access->values.size(); ++i) {
      const Piece& piece = promoted[access->variable].at(access->offset_of(i));
      std::vector<Operand> operands{access->values[i],
                                    {.kind = Operand::Kind::name, .name = piece.register_name}};
      if (access->is_store) std::ranges::reverse(operands);
      statements.push_back({access->opcode_of_move(), statement.guard, std::move(operands),
                            statement.scope, statement.location});
    }
  }
  new_index.push_back(statements.size());
  for (Label& label : body.labels) label.statement = new_index[label.statement];
  body.statements = std::move(statements);
}

}  // namespace emulator::ptx
