#include "engine/local_depot.hpp"

#include <algorithm>
#include <map>

#include "engine/addresses.hpp"

namespace emulator {
namespace {

bool is_depot_pointer(const ptx::Operand& operand) {
  return operand.name == "%SP" || operand.name == "%SPL";
}

// nvcc takes the address of each variable with `add.u64 %rd1, %SP, offset`.
ptx::Operand* start_of_variable(ptx::Statement& statement) {
  auto& operands = statement.operands;
  const bool fits = statement.opcode == "add.u64" && operands.size() == 3 &&
                    is_depot_pointer(operands[1]) &&
                    operands[2].kind == ptx::Operand::Kind::integer;
  return fits ? &operands[2] : nullptr;
}

unsigned bytes_moved_by(const ptx::Statement& access) {
  const std::string_view opcode = access.opcode;
  const auto type = ptx::type_named(opcode.substr(opcode.rfind('.') + 1));
  const auto has = [&](const char* modifier) { return opcode.find(modifier) != opcode.npos; };
  return (type ? ptx::size_of(*type) : 1) * (has(".v4") ? 4 : has(".v2") ? 2 : 1);
}

}  // namespace

std::vector<DepotPart> split_local_depot(ptx::Body& body, const std::set<std::uint64_t>& starts) {
  const auto depot = std::ranges::find_if(body.variables, is_local_depot, &ptx::Variable::name);
  if (depot == body.variables.end()) return {};

  std::map<std::uint64_t, std::uint64_t> moved_by{{0, 0}};  // for each variable's offset
  for (const std::uint64_t start : starts) moved_by[start < depot->bytes ? start : 0] = 0;
  std::vector<ptx::Operand*> offsets;
  std::multimap<std::uint64_t, unsigned> accesses;  // their offsets and sizes
  for (ptx::Statement& statement : body.statements) {
    if (ptx::Operand* start = start_of_variable(statement)) {
      if (start->value >= depot->bytes) return {};
      moved_by[start->value] = 0;
      offsets.push_back(start);
    }
    for (ptx::Operand& operand : statement.operands) {
      const bool is_address = operand.kind == ptx::Operand::Kind::address;
      if (!is_address || !is_depot_pointer(operand.parts[0])) continue;
      offsets.push_back(operand.parts.data());
      accesses.emplace(operand.parts[0].value, bytes_moved_by(statement));
    }
  }

  std::vector<DepotPart> parts;
  std::uint64_t next_offset = 0;
  for (auto part = moved_by.begin(); part != moved_by.end(); ++part) {
    const auto next = std::next(part);
    const std::uint64_t end = next != moved_by.end() ? next->first : depot->bytes;
    // With -G, temporaries that nothing marks may follow a variable.
    const std::uint64_t start = part->first;
    const bool needs_lead =
        std::any_of(accesses.lower_bound(start), accesses.lower_bound(end),
                    [&](const auto& access) { return start % access.second != 0; });
    const std::uint64_t lead = needs_lead ? start % padded(1) : 0;
    parts.push_back({parts.empty() ? depot->name : "", lead + end - start, start, lead});
    part->second = next_offset + lead - start;
    next_offset += padded(parts.back().bytes) + gap_between_locals;
  }
  for (ptx::Operand* offset : offsets) {
    offset->value += std::prev(moved_by.upper_bound(offset->value))->second;
  }
  depot->bytes = parts[0].bytes;
  return parts;
}

}  // namespace emulator
