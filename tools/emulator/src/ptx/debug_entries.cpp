#include "ptx/debug_entries.hpp"

#include <dwarf.h>

#include <algorithm>
#include <cstring>

#include "ptx/lexer.hpp"
#include "ptx/syntax.hpp"

namespace emulator::ptx {
namespace {

constexpr std::size_t address_bytes = 8;
constexpr std::size_t max_nesting = 1000;

// The shape that many entries share.
struct Abbreviation {
  unsigned tag = 0;
  bool has_children = false;
  std::vector<std::pair<unsigned, unsigned>> attributes;  // each one's name and form
};

std::map<std::uint64_t, Abbreviation> read_abbreviations(DebugReader reader) {
  std::map<std::uint64_t, Abbreviation> all;
  while (const std::uint64_t code = reader.leb128()) {
    Abbreviation& shape = all[code];
    shape.tag = reader.leb128();
    shape.has_children = reader.fixed(1) != 0;
    for (;;) {
      const unsigned name = reader.leb128(), form = reader.leb128();
      if (name == 0) break;
      shape.attributes.emplace_back(name, form);
    }
  }
  return all;
}

DebugEntry::Attribute read_attribute(DebugReader& reader, unsigned form, std::size_t unit) {
  // clang-format off
  switch (form) {
    case DW_FORM_addr: return {.text = reader.address()};
    case DW_FORM_string: return {.text = reader.string()};
    case DW_FORM_flag_present: return {.number = 1};
    case DW_FORM_flag: case DW_FORM_data1: return {.number = reader.fixed(1)};
    case DW_FORM_data2: return {.number = reader.fixed(2)};
    case DW_FORM_data4: case DW_FORM_sec_offset: return {.number = reader.fixed(4)};
    case DW_FORM_data8: case DW_FORM_ref_addr: return {.number = reader.fixed(8)};
    case DW_FORM_udata: case DW_FORM_sdata: return {.number = reader.leb128(form == DW_FORM_sdata)};
    case DW_FORM_ref4: return {.number = unit + reader.fixed(4)};
    case DW_FORM_block1: return {.block = reader.block(reader.fixed(1))};
    case DW_FORM_block2: return {.block = reader.block(reader.fixed(2))};
    case DW_FORM_block4: return {.block = reader.block(reader.fixed(4))};
    case DW_FORM_block: case DW_FORM_exprloc: return {.block = reader.block(reader.leb128())};
    default: throw SyntaxError("an unknown form in .debug_info");
  }
  // clang-format on
}

void read_unit(DebugReader reader, std::size_t unit, const DebugSection& abbreviations,
               DebugEntries& entries) {
  reader.fixed(2);  // the version
  const auto shapes = read_abbreviations({abbreviations, reader.fixed(4)});
  reader.fixed(1);  // the size of an address
  std::vector<DebugEntry*> parents;
  while (!reader.at_end()) {
    const std::size_t offset = reader.position();
    const std::uint64_t code = reader.leb128();
    if (code == 0) {
      if (!parents.empty()) parents.pop_back();
      continue;
    }
    const auto shape = shapes.find(code);
    if (shape == shapes.end() || parents.size() > max_nesting)
      throw SyntaxError("a bad entry in .debug_info");
    DebugEntry& entry = entries[offset];
    entry.tag = shape->second.tag;
    for (const auto& [name, form] : shape->second.attributes)
      entry.attributes.emplace_back(read_attribute(reader, form, unit)).name = name;
    if (!parents.empty()) parents.back()->children.push_back(&entry);
    if (shape->second.has_children) parents.push_back(&entry);
  }
}

}  // namespace

DebugSection::DebugSection(std::string_view text) {
  for (Lexer lexer(text); !lexer.at_end();) {
    const std::optional<Type> type = type_named(lexer.next().substr(1));
    if (!type) lexer.fail("data");
    do {
      const bool is_named = lexer.at_word() || lexer.at_directive();
      if (is_named) symbols[bytes.size()] = lexer.next();
      std::uint64_t value = 0;
      if (!is_named || lexer.accept("+"))
        value = lexer.accept("-") ? -lexer.integer() : lexer.integer();
      bytes.append(reinterpret_cast<const char*>(&value), size_of(*type));
    } while (lexer.accept(","));
  }
}

std::string_view DebugReader::bytes(std::size_t count) {
  if (count > left()) throw SyntaxError("a debug section that ends too soon");
  at_ += count;
  return count == 0 ? "" : std::string_view(section_->bytes).substr(at_ - count, count);
}

std::uint64_t DebugReader::fixed(std::size_t count) {
  std::uint64_t value = 0;
  std::memcpy(&value, bytes(count).data(), std::min(count, sizeof value));
  return value;
}

std::uint64_t DebugReader::leb128(bool is_signed) {
  std::uint64_t value = 0;
  for (unsigned shift = 0;; shift += 7) {
    const std::uint64_t byte = fixed(1);
    if (shift < 64) value |= (byte & 0x7f) << shift;
    if (byte >= 0x80) continue;
    return is_signed && byte >= 0x40 && shift + 7 < 64 ? value | UINT64_MAX << (shift + 7) : value;
  }
}

std::string_view DebugReader::string() {
  const std::string_view text = bytes(std::strlen(section_->bytes.c_str() + at_) + 1);
  return text.substr(0, text.size() - 1);
}

std::string_view DebugReader::address() {
  bytes(address_bytes);
  const auto found = section_->symbols.find(at_ - address_bytes);
  return found != section_->symbols.end() ? found->second : "";
}

DebugReader DebugReader::block(std::size_t count) {
  DebugReader part = *this;
  bytes(count);
  part.end_ = at_;
  return part;
}

const DebugEntry::Attribute* DebugEntry::find(unsigned name) const {
  const auto found = std::ranges::find(attributes, name, &Attribute::name);
  return found != attributes.end() ? &*found : nullptr;
}

DebugEntries read_debug_entries(const DebugSection& info, const DebugSection& abbreviations) {
  DebugEntries entries;
  for (DebugReader reader(info, 0); !reader.at_end();) {
    const std::size_t unit = reader.position();
    read_unit(reader.block(reader.fixed(4)), unit, abbreviations, entries);
  }
  return entries;
}

}  // namespace emulator::ptx
