// nvcc -G writes DWARF into the PTX, as text. This reads its tree of entries and its lists of
// locations; debug_info.hpp gives them their meaning. Damaged text throws SyntaxError.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace emulator::ptx {

// The bytes that a .section's directives stand for. An address is a label or a variable's name.
struct DebugSection {
  explicit DebugSection(std::string_view text);

  std::string bytes;
  std::map<std::size_t, std::string_view> symbols;  // by where their addresses would be
};

// Reads a stretch of a section, from its start.
class DebugReader {
 public:
  DebugReader() = default;
  DebugReader(const DebugSection& section, std::size_t first)
      : section_(&section), at_(first), end_(section.bytes.size()) {}

  [[nodiscard]] bool at_end() const { return at_ >= end_; }
  [[nodiscard]] std::size_t position() const { return at_; }
  [[nodiscard]] std::size_t left() const { return at_end() ? 0 : end_ - at_; }

  std::string_view bytes(std::size_t count);
  std::uint64_t fixed(std::size_t count);
  std::uint64_t leb128(bool is_signed = false);
  std::string_view string();
  std::string_view address();  // its symbol, if it has one
  DebugReader block(std::size_t count);

 private:
  const DebugSection* section_ = nullptr;
  std::size_t at_ = 0;
  std::size_t end_ = 0;
};

struct DebugEntry {
  struct Attribute {
    unsigned name = 0;         // a DW_AT_ constant
    std::uint64_t number = 0;  // a reference is the other entry's offset
    std::string_view text;     // a string, or an address's symbol
    DebugReader block;
  };

  // Null if it lacks the attribute.
  [[nodiscard]] const Attribute* find(unsigned name) const;

  unsigned tag = 0;  // a DW_TAG_ constant
  std::vector<Attribute> attributes;
  std::vector<const DebugEntry*> children;
};

// By their offsets in .debug_info. They point into that section.
using DebugEntries = std::map<std::uint64_t, DebugEntry>;
DebugEntries read_debug_entries(const DebugSection& info, const DebugSection& abbreviations);

}  // namespace emulator::ptx
