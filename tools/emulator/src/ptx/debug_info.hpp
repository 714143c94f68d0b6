// What nvcc -G says of the source: its functions, their scopes and variables, and the types.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "ptx/debug_entries.hpp"
#include "ptx/syntax.hpp"

namespace emulator::ptx {

struct DataType {
  enum class Kind : std::uint8_t {
    opaque,
    boolean,
    signed_integer,  // an enumeration too
    unsigned_integer,
    floating,  // of 2, 4 or 8 bytes
    bfloat,
    pointer,  // or a reference
    array,
    record  // a struct, class or union
  };
  struct Member {
    std::string name;
    const DataType* type;
    std::uint64_t offset = 0;
    unsigned first_bit = 0;  // these two are 0 unless it is a bit field
    unsigned bits = 0;
  };

  Kind kind = Kind::opaque;
  std::string name;  // with no const or volatile
  std::uint64_t bytes = 0;
  const DataType* element = nullptr;  // of an array, or what a pointer points to
  std::vector<Member> members;
  std::map<std::int64_t, std::string> enumerators;
};

struct SourceVariable {
  // The variable takes this value, a register or a constant, when a thread passes the label. With
  // no label, it does so whenever the register is written.
  struct Assignment {
    std::string_view label;
    std::string_view source;  // the register; none for a constant
    std::uint64_t constant = 0;
  };

  std::string name;
  const DataType* type = nullptr;
  std::uint32_t line = 0;
  bool is_parameter = false;
  std::vector<Assignment> assignments;
  // Or else it is in memory: in the local depot, a parameter, or a variable of the PTX.
  std::string_view symbol;
  std::uint64_t offset = 0;
};

// A function, a copy of one that nvcc has inlined, or a pair of braces.
struct SourceScope {
  const SourceScope* parent = nullptr;
  std::string function;  // its name; none for a pair of braces
  Location declared_at;  // of the function that it is or is in
  Location called_at;    // for an inlined function
  std::string_view first_label, end_label;
  std::vector<const SourceVariable*> variables;
  std::vector<const SourceScope*> children;
};

class DebugInfo {
 public:
  explicit DebugInfo(const DebugSections& sections);
  DebugInfo(const DebugInfo&) = delete;

  // The function whose code starts at this label, or null.
  const SourceScope* function_at(std::string_view label);
  // The __shared__, __device__ or __constant__ variable with this name in the PTX, or null.
  const SourceVariable* variable_named(std::string_view symbol);

 private:
  [[nodiscard]] const DebugEntry* referred_to(const DebugEntry& entry, unsigned name) const;
  [[nodiscard]] DebugEntry::Attribute attribute(const DebugEntry& entry, unsigned name) const;
  const SourceScope& read_scope(const DebugEntry& entry, const SourceScope* parent);
  const SourceVariable& read_variable(const DebugEntry& entry);
  void read_location(DebugReader expression, std::string_view label, SourceVariable& variable);
  const DataType& type_of(const DebugEntry& entry);
  void read_type(const DebugEntry& entry, DataType& type);
  void read_array(const DebugEntry& entry, DataType& type);
  void read_members(const DebugEntry& entry, DataType& type);

  const DebugSection info_, locations_;
  const DebugEntries entries_;
  std::map<std::string_view, const DebugEntry*> by_symbol_;  // functions, and variables in memory

  // Entries are read when they are first asked for, since most belong to libraries.
  std::map<const DebugEntry*, SourceScope> scopes_;
  std::map<const DebugEntry*, SourceVariable> variables_;
  std::map<const DebugEntry*, DataType> types_;
  std::deque<DataType> rows_;  // the inner dimensions of arrays
  std::deque<std::string> register_names_;
};

}  // namespace emulator::ptx
