#include "ptx/debug_info.hpp"

#include <dwarf.h>

#include <ranges>

namespace emulator::ptx {
namespace {

constexpr unsigned max_aliases = 100;

Location location_of(std::uint64_t file, std::uint64_t line) {
  return {static_cast<std::uint32_t>(file), static_cast<std::uint32_t>(line)};
}

// The number of a register spells its name, and may be longer than 64 bits.
std::string read_register_name(DebugReader& expression) {
  __uint128_t number = 0;
  for (unsigned shift = 0, byte = 0x80; byte >= 0x80 && shift < 128; shift += 7) {
    byte = expression.fixed(1);
    number |= __uint128_t{byte & 0x7f} << shift;
  }
  std::string name;
  for (; number != 0; number >>= 8) name.insert(name.begin(), static_cast<char>(number));
  return name;
}

// Reads the end of an expression that adds a constant to an address.
std::uint64_t read_offset(DebugReader expression) {
  return !expression.at_end() && expression.fixed(1) == DW_OP_plus_uconst ? expression.leb128() : 0;
}

DataType::Kind kind_encoded_as(std::uint64_t encoding) {
  using enum DataType::Kind;
  if (encoding == DW_ATE_boolean) return boolean;
  if (encoding == DW_ATE_float) return floating;
  return encoding == DW_ATE_signed || encoding == DW_ATE_signed_char ? signed_integer
                                                                     : unsigned_integer;
}

bool is_alias(const DebugEntry& entry) {
  return entry.tag == DW_TAG_typedef || entry.tag == DW_TAG_const_type ||
         entry.tag == DW_TAG_volatile_type || entry.tag == DW_TAG_restrict_type;
}

}  // namespace

DebugInfo::DebugInfo(const DebugSections& sections)
    : info_(sections.info),
      locations_(sections.locations),
      entries_(read_debug_entries(info_, DebugSection(sections.abbreviations))) {
  for (const auto& [offset, entry] : entries_) {
    if (entry.tag == DW_TAG_subprogram) by_symbol_[attribute(entry, DW_AT_low_pc).text] = &entry;
    DebugReader place = attribute(entry, DW_AT_location).block;
    if (entry.tag == DW_TAG_variable && !place.at_end() && place.fixed(1) == DW_OP_addr)
      by_symbol_[place.address()] = &entry;
  }
}

const SourceScope* DebugInfo::function_at(std::string_view label) {
  const auto found = by_symbol_.find(label);
  return found != by_symbol_.end() ? &read_scope(*found->second, nullptr) : nullptr;
}

const SourceVariable* DebugInfo::variable_named(std::string_view symbol) {
  const auto found = by_symbol_.find(symbol);
  return found != by_symbol_.end() ? &read_variable(*found->second) : nullptr;
}

const DebugEntry* DebugInfo::referred_to(const DebugEntry& entry, unsigned name) const {
  const auto found = entries_.find(attribute(entry, name).number);
  return found != entries_.end() ? &found->second : nullptr;
}

// An inlined copy of something takes what it does not say itself from the original.
DebugEntry::Attribute DebugInfo::attribute(const DebugEntry& entry, unsigned name) const {
  const DebugEntry::Attribute* found = entry.find(name);
  if (const auto* origin = found == nullptr ? entry.find(DW_AT_abstract_origin) : nullptr) {
    if (entries_.contains(origin->number)) found = entries_.at(origin->number).find(name);
  }
  return found != nullptr ? *found : DebugEntry::Attribute{};
}

const SourceScope& DebugInfo::read_scope(const DebugEntry& entry, const SourceScope* parent) {
  const auto [place, is_new] = scopes_.try_emplace(&entry);
  SourceScope& scope = place->second;
  if (!is_new) return scope;
  const auto number = [&](unsigned name) { return attribute(entry, name).number; };
  scope = {.parent = parent,
           .function = std::string(attribute(entry, DW_AT_name).text),
           .declared_at = entry.tag == DW_TAG_lexical_block
                              ? parent->declared_at
                              : location_of(number(DW_AT_decl_file), number(DW_AT_decl_line)),
           .called_at = location_of(number(DW_AT_call_file), number(DW_AT_call_line)),
           .first_label = attribute(entry, DW_AT_low_pc).text,
           .end_label = attribute(entry, DW_AT_high_pc).text};
  for (const DebugEntry* child : entry.children) {
    if (child->tag == DW_TAG_variable || child->tag == DW_TAG_formal_parameter)
      scope.variables.push_back(&read_variable(*child));
    if (child->tag == DW_TAG_lexical_block || child->tag == DW_TAG_inlined_subroutine)
      scope.children.push_back(&read_scope(*child, &scope));
  }
  return scope;
}

const SourceVariable& DebugInfo::read_variable(const DebugEntry& entry) {
  const auto [place, is_new] = variables_.try_emplace(&entry);
  SourceVariable& variable = place->second;
  if (!is_new) return variable;
  variable = {.name = std::string(attribute(entry, DW_AT_name).text),
              .type = &type_of(entry),
              .line = static_cast<std::uint32_t>(attribute(entry, DW_AT_decl_line).number),
              .is_parameter = entry.tag == DW_TAG_formal_parameter};
  if (const auto* constant = entry.find(DW_AT_const_value)) {
    DebugReader bytes = constant->block;
    variable.assignments = {{.constant = constant->number | bytes.fixed(bytes.left())}};
  }
  const auto* location = entry.find(DW_AT_location);
  if (location == nullptr) return variable;
  if (!location->block.at_end()) {
    read_location(location->block, {}, variable);
    return variable;
  }
  // The ranges of a list follow the text, and so are wrong wherever a branch jumps into one. What
  // holds on every path is that the variable moves where a range starts.
  for (DebugReader list(locations_, location->number);;) {
    const std::string_view first = list.address();
    if (list.address().empty()) return variable;
    read_location(list.block(list.fixed(2)), first, variable);
  }
}

void DebugInfo::read_location(DebugReader expression, std::string_view label,
                              SourceVariable& variable) {
  const std::uint64_t operation = expression.at_end() ? 0 : expression.fixed(1);
  if (operation == DW_OP_addr) {
    variable.symbol = expression.address();
    variable.offset = read_offset(expression);
  } else if (operation == DW_OP_regx) {
    variable.assignments.push_back(
        {label, register_names_.emplace_back(read_register_name(expression))});
  } else if (operation == DW_OP_constu || operation == DW_OP_consts) {
    variable.assignments.push_back({label, {}, expression.leb128(operation == DW_OP_consts)});
  } else if (operation >= DW_OP_lit0 && operation <= DW_OP_lit31) {
    variable.assignments.push_back({label, {}, operation - DW_OP_lit0});
  }
}

const DataType& DebugInfo::type_of(const DebugEntry& entry) {
  const DebugEntry* definition = referred_to(entry, DW_AT_type);
  for (unsigned i = 0; i < max_aliases && definition != nullptr && is_alias(*definition); ++i)
    definition = referred_to(*definition, DW_AT_type);
  const auto [place, is_new] = types_.try_emplace(definition, DataType{.name = "void"});
  if (is_new && definition != nullptr) read_type(*definition, place->second);
  return place->second;
}

void DebugInfo::read_type(const DebugEntry& entry, DataType& type) {
  using enum DataType::Kind;
  type.name = attribute(entry, DW_AT_name).text;
  if (type.name.starts_with("_Z"))
    type.name = type.name.find("Ul") != std::string::npos ? "lambda" : "unnamed";
  type.bytes = attribute(entry, DW_AT_byte_size).number;
  switch (entry.tag) {
    case DW_TAG_base_type:
      if (type.bytes <= 8) type.kind = kind_encoded_as(attribute(entry, DW_AT_encoding).number);
      break;
    case DW_TAG_enumeration_type:
      type.kind = signed_integer;
      for (const DebugEntry* child : entry.children) {
        type.enumerators.emplace(attribute(*child, DW_AT_const_value).number,
                                 attribute(*child, DW_AT_name).text);
      }
      break;
    case DW_TAG_pointer_type:
    case DW_TAG_reference_type:
    case DW_TAG_rvalue_reference_type:
      type.kind = pointer;
      type.bytes = sizeof(void*);
      type.element = &type_of(entry);
      type.name = type.element->name + (entry.tag == DW_TAG_pointer_type ? "*" : "&");
      break;
    case DW_TAG_array_type:
      return read_array(entry, type);
    case DW_TAG_structure_type:
    case DW_TAG_class_type:
    case DW_TAG_union_type:
      type.kind = type.name == "__half" ? floating : type.name == "__nv_bfloat16" ? bfloat : record;
      if (type.kind == record) read_members(entry, type);
      break;
    default:
      break;
  }
}

// One entry has all the dimensions. An `extern __shared__` array has no length, and so no bytes.
void DebugInfo::read_array(const DebugEntry& entry, DataType& type) {
  const DataType* element = &type_of(entry);
  const std::string innermost = element->name;
  std::string lengths;
  for (const DebugEntry* range : std::views::reverse(entry.children)) {
    const auto* last = range->find(DW_AT_upper_bound);
    const std::uint64_t length =
        last != nullptr ? last->number + 1 : attribute(*range, DW_AT_count).number;
    lengths.insert(0, '[' + (length != 0 ? std::to_string(length) : "") + ']');
    element = &rows_.emplace_back(
        DataType{DataType::Kind::array, innermost + lengths, length * element->bytes, element});
  }
  type = *element;
}

// The members of a base class, or of a union with no name, count as the struct's own.
void DebugInfo::read_members(const DebugEntry& entry, DataType& type) {
  for (const DebugEntry* child : entry.children) {
    const auto* place = child->find(DW_AT_data_member_location);
    if (place == nullptr) continue;
    const std::uint64_t offset = place->number + read_offset(place->block);
    const std::string name(attribute(*child, DW_AT_name).text);
    const DataType& own = type_of(*child);
    if (name.empty() || name.starts_with("__b_")) {
      for (DataType::Member member : std::vector(own.members)) {
        member.offset += offset;
        type.members.push_back(std::move(member));
      }
      continue;
    }
    // A bit field's place is counted from the highest bit.
    const unsigned bits = attribute(*child, DW_AT_bit_size).number;
    const unsigned above = attribute(*child, DW_AT_bit_offset).number;
    type.members.push_back({name, &own, offset,
                            bits != 0 ? static_cast<unsigned>(8 * own.bytes) - above - bits : 0,
                            bits});
  }
}

}  // namespace emulator::ptx
