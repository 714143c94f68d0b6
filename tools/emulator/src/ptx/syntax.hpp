// PTX text as the parser gives it. Every string_view points into the module's text, which is part
// of the program and so lives as long as it does.
#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace emulator::ptx {

// clang-format off
enum class Type : std::uint8_t {
  pred,
  b8, b16, b32, b64, b128,
  u8, u16, u32, u64, u16x2,
  s8, s16, s32, s64, s16x2,
  e4m3x2, e5m2x2, f16, f16x2, bf16, bf16x2, tf32, f32, f64
};
// clang-format on

std::optional<Type> type_named(std::string_view name);  // "u32", with no dot
unsigned size_of(Type type);                            // in bytes
inline bool is_signed(Type type) { return type >= Type::s8 && type <= Type::s16x2; }
inline bool is_float(Type type) { return type >= Type::e4m3x2; }

enum class Space : std::uint8_t { generic, global, constant, shared, local, param, reg };

std::optional<Space> space_named(std::string_view name);

struct Operand {
  enum class Kind : std::uint8_t {
    name,     // a register, variable, function or label, plus `value`; or the sink, _
    integer,  // `value`
    f32,      // `value` holds the bits
    f64,
    address,  // [parts]: one part for memory, more for a texture or surface
    vector,   // {parts}
    pair,     // parts[0] | parts[1]
    list      // (parts), in a call
  };
  Kind kind = Kind::integer;
  bool negated = false;  // !p
  std::string_view name;
  std::uint64_t value = 0;
  std::vector<Operand> parts;
};

struct Variable {
  std::string_view name;
  Space space = Space::reg;
  Type type = Type::b8;
  std::uint32_t alignment = 1;
  std::uint64_t bytes = 0;
  std::uint32_t register_count = 0;  // the 5 of `.reg .b32 %r<5>`
  std::uint32_t scope = 0;           // the braces that it was declared in
  bool is_extern = false;
  bool is_visible = false;  // to other modules
  bool is_managed = false;
  bool is_read_only = false;     // a kernel's parameter that nvcc-emu's `.read_only NAME;` names
  std::string_view initializer;  // the text after =
};

struct SourceScope;
struct SourceVariable;

// From some statement on, a variable of the source has the value of a register or a constant.
struct Binding {
  const SourceVariable* variable;
  const SourceScope* scope;  // that declares it
  std::string_view source;   // the register, if it is one
  std::uint64_t constant;
};

// A .loc directive.
struct Location {
  std::uint32_t file = 0;
  std::uint32_t line = 0;
  int inlined_at = -1;                 // an index into Body::locations
  const SourceScope* scope = nullptr;  // the rest is from add_source_scopes()
  std::vector<Binding> bindings;
  bool is_inherited = false;  // from the code above it in the text, which does not lead to it
};

struct Statement {
  std::string_view opcode;  // with its modifiers: "ld.global.f32"
  std::optional<Operand> guard;
  std::vector<Operand> operands;
  std::uint32_t scope = 0;
  int location = -1;
  bool follows_nounroll = false;  // the pragma, which stands at the top of a loop
};

struct Label {
  std::string_view name;
  std::uint32_t scope = 0;
  std::size_t statement = 0;
  std::vector<Operand> targets;  // of a .branchtargets list
};

struct Body {
  std::vector<std::uint32_t> parent_scope;  // scope 0 is the function's own
  std::vector<Variable> variables;
  std::vector<Label> labels;
  std::vector<Location> locations;
  std::vector<Statement> statements;
};

// What ptxas said of a function. nvcc-emu adds it to the PTX, in a directive of our own:
//   .resources NAME, REGISTERS, STACK_BYTES, SPILLED_BYTES;
struct Resources {
  unsigned registers = 0;  // 0 unless it is a kernel
  unsigned stack_bytes = 0;
  unsigned spilled_bytes = 0;
};

struct Function {
  std::string_view name;
  bool is_kernel = false;
  bool is_visible = false;
  std::vector<Variable> results;
  std::vector<Variable> parameters;
  std::uint32_t max_threads = 0;     // from __launch_bounds__; 0 if it has none
  std::uint32_t cluster_blocks = 1;  // from __cluster_dims__
  std::string_view body;             // empty if this only declares it
  Resources resources;
};

struct File {
  std::uint32_t number = 0;
  std::string path;
};

struct Target {
  unsigned architecture = 0;     // 90 for sm_90
  bool is_for_debugger = false;  // compiled with -G
  bool fuses_products = true;    // false after nvcc-emu's `.unfused;`, which stands for -fmad=false
  // The architectures on which a card would find code to run, from nvcc-emu's `.runs_on 80, 86;`.
  std::vector<unsigned> runs_on;
};

// The text between the braces of .debug_info, .debug_abbrev and .debug_loc.
struct DebugSections {
  std::string_view info, abbreviations, locations;
};

struct Module {
  Target target;
  DebugSections debug_sections;
  std::vector<Variable> variables;
  std::vector<Function> functions;
  std::vector<File> files;
};

struct SyntaxError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace emulator::ptx
