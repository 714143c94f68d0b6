#include "ptx/parser.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <map>
#include <set>

#include <utility>

#include "ptx/lexer.hpp"

namespace emulator::ptx {
namespace {

Operand parse_number(Lexer& lexer) {
  const std::string_view text = lexer.peek();
  const int prefix = text.size() > 2 && text[0] == '0' ? text[1] | ' ' : 0;
  Operand number{.kind = prefix == 'f' ? Operand::Kind::f32 : Operand::Kind::f64};
  std::from_chars_result read{};
  if (prefix == 'f' || prefix == 'd') {
    read = std::from_chars(text.begin() + 2, text.end(), number.value, 16);
  } else if (prefix != 'x' && text.find_first_of(".eE") != std::string_view::npos) {
    double real = 0;
    read = std::from_chars(text.begin(), text.end(), real);
    number.value = std::bit_cast<std::uint64_t>(real);
  } else {
    return {.value = lexer.integer()};
  }
  if (read.ec != std::errc{} || read.ptr != text.end()) lexer.fail("a number");
  lexer.next();
  return number;
}

Operand parse_signed_number(Lexer& lexer) {
  if (lexer.accept("~")) return {.value = ~lexer.integer()};
  const bool negative = lexer.accept("-");
  Operand number = parse_number(lexer);
  if (!negative) return number;
  if (number.kind == Operand::Kind::integer) {
    number.value = -number.value;
  } else {
    number.value ^= std::uint64_t{1} << (number.kind == Operand::Kind::f32 ? 31 : 63);
  }
  return number;
}

std::uint64_t parse_product(Lexer& lexer) {
  std::uint64_t product = parse_signed_number(lexer).value;
  while (lexer.accept("*")) product *= parse_signed_number(lexer).value;
  return product;
}

std::uint64_t parse_offsets(Lexer& lexer) {
  std::uint64_t sum = 0;
  while (lexer.accept("+") || lexer.peek() == "-") sum += parse_product(lexer);
  return sum;
}

// A name or a number, with any constants that are added to it.
Operand parse_scalar(Lexer& lexer) {
  // vmad can negate a register, as in -%r1.
  if (Lexer rest = lexer; rest.accept("-") && rest.at_word()) {
    lexer = rest;
    return {.kind = Operand::Kind::name, .negated = true, .name = lexer.word()};
  }
  const bool negated = lexer.accept("!");
  Operand scalar;
  if (lexer.accept("WARP_SZ")) {
    scalar.value = 32;
  } else if (lexer.at_word()) {
    scalar = {.kind = Operand::Kind::name, .negated = negated, .name = lexer.next()};
  } else {
    scalar = parse_signed_number(lexer);
    if (lexer.accept("*")) scalar.value *= parse_product(lexer);
  }
  scalar.value += parse_offsets(lexer);
  return scalar;
}

Operand parse_operand(Lexer& lexer, int depth = 0);

Operand parse_group(Lexer& lexer, Operand::Kind kind, std::string_view close, int depth) {
  if (depth > 2) lexer.fail("an operand");
  Operand group{.kind = kind};
  if (kind == Operand::Kind::list && lexer.accept(close)) return group;
  do group.parts.push_back(parse_operand(lexer, depth + 1));
  while (lexer.accept(","));
  lexer.expect(close);
  return group;
}

Operand parse_operand(Lexer& lexer, int depth) {
  if (lexer.accept("[")) return parse_group(lexer, Operand::Kind::address, "]", depth);
  if (lexer.accept("(")) return parse_group(lexer, Operand::Kind::list, ")", depth);
  Operand first = lexer.accept("{") ? parse_group(lexer, Operand::Kind::vector, "}", depth)
                                    : parse_scalar(lexer);
  if (!lexer.accept("|")) return first;
  return {.kind = Operand::Kind::pair, .parts = {std::move(first), parse_scalar(lexer)}};
}

std::vector<Operand> parse_operands(Lexer& lexer) {
  std::vector<Operand> operands;
  if (lexer.accept(";")) return operands;
  do operands.push_back(parse_operand(lexer));
  while (lexer.accept(","));
  lexer.expect(";");
  return operands;
}

// Reads the directives before a variable's name into `variable`. Its `bytes` is one element's.
void parse_attributes(Lexer& lexer, Variable& variable) {
  bool describes_pointee = false;
  unsigned elements = 1;
  while (lexer.at_directive()) {
    const std::string_view name = lexer.peek().substr(1);
    if (const auto type = type_named(name)) {
      variable.type = *type;
    } else if (const auto space = space_named(name)) {
      if (!describes_pointee) variable.space = *space;
    } else if (name == "v2" || name == "v4") {
      elements = name[1] - '0';
    } else if (name == "ptr") {
      describes_pointee = true;
    } else if (name != "align" && name != "attribute") {
      lexer.fail("a type");
    }
    lexer.next();
    if (name == "align") {
      const std::uint64_t alignment = lexer.integer();
      if (!describes_pointee) variable.alignment = alignment;
    } else if (name == "attribute") {
      lexer.expect("(");
      variable.is_managed = lexer.next() == ".managed";
      lexer.expect(")");
    }
  }
  variable.bytes = std::uint64_t{size_of(variable.type)} * elements;
  variable.alignment = std::max<std::uint32_t>({variable.alignment, size_of(variable.type), 1});
}

Variable parse_declarator(Lexer& lexer, Variable variable) {
  variable.name = lexer.word();
  if (lexer.accept("<")) {
    variable.register_count = lexer.integer();
    lexer.expect(">");
  }
  while (lexer.accept("[")) {
    variable.bytes *= lexer.peek() == "]" ? 0 : lexer.integer();
    lexer.expect("]");
  }
  return variable;
}

void parse_declaration(Lexer& lexer, Variable common, std::vector<Variable>& variables) {
  parse_attributes(lexer, common);
  do variables.push_back(parse_declarator(lexer, common));
  while (lexer.accept(","));
  if (lexer.accept("=")) {
    variables.back().initializer = lexer.skip_statement();
  } else {
    lexer.expect(";");
  }
}

std::vector<Variable> parse_parameters(Lexer& lexer) {
  std::vector<Variable> parameters;
  if (!lexer.accept("(") || lexer.accept(")")) return parameters;
  do {
    Variable parameter;
    parse_attributes(lexer, parameter);
    parameters.push_back(parse_declarator(lexer, parameter));
  } while (lexer.accept(","));
  lexer.expect(")");
  return parameters;
}

Function parse_function(Lexer& lexer, bool is_visible) {
  Function function{.is_kernel = lexer.next() == ".entry", .is_visible = is_visible};
  function.results = parse_parameters(lexer);
  function.name = lexer.word();
  function.parameters = parse_parameters(lexer);
  while (lexer.at_directive()) {
    const std::string_view directive = lexer.next();
    if (directive == ".pragma") lexer.skip_statement();
    std::uint64_t product = 1;
    for (; lexer.at_number(); lexer.accept(",")) product *= lexer.integer();
    if (directive == ".maxntid" || directive == ".reqntid") function.max_threads = product;
    if (directive == ".reqnctapercluster") function.cluster_blocks = product;
  }
  if (!lexer.accept(";")) function.body = lexer.skip_braces();
  return function;
}

// nvcc writes each byte that is not printable ASCII as C does, in octal or with a letter.
std::string unescaped(std::string_view text) {
  constexpr std::string_view letters = "abtnvfr";
  std::string plain;
  for (const char* at = text.begin(); at != text.end();) {
    if (*at != '\\' || at + 1 == text.end()) {
      plain += *at++;
      continue;
    }
    unsigned code = static_cast<unsigned char>(*++at);
    const char* end =
        std::from_chars(at, at + std::min<std::ptrdiff_t>(text.end() - at, 3), code, 8).ptr;
    if (const std::size_t letter = letters.find(*at); letter != letters.npos) code = '\a' + letter;
    plain += static_cast<char>(code);
    at = std::max(end, at + 1);
  }
  return plain;
}

void parse_target(Lexer& lexer, Target& target) {
  do {
    const std::string_view word = lexer.word();
    if (word.starts_with("sm_")) std::from_chars(word.begin() + 3, word.end(), target.architecture);
    target.is_for_debugger |= word == "debug";
  } while (lexer.accept(","));
}

std::vector<unsigned> parse_numbers(Lexer& lexer) {
  std::vector<unsigned> numbers;
  for (lexer.accept(","); !lexer.accept(";"); lexer.accept(",")) numbers.push_back(lexer.integer());
  return numbers;
}

File parse_file(Lexer& lexer) {
  File file{.number = static_cast<std::uint32_t>(lexer.integer())};
  if (lexer.peek().size() < 2 || !lexer.peek().starts_with('"')) lexer.fail("a file's name");
  file.path = unescaped(lexer.peek().substr(1, lexer.peek().size() - 2));
  lexer.next();
  while (lexer.accept(",")) lexer.integer();
  return file;
}

class BodyParser {
 public:
  explicit BodyParser(std::string_view text) : lexer_(text) { body_.parent_scope.push_back(0); }

  Body parse() && {
    while (!lexer_.at_end()) {
      if (lexer_.accept("{")) {
        body_.parent_scope.push_back(scope_);
        scope_ = body_.parent_scope.size() - 1;
      } else if (lexer_.accept("}")) {
        scope_ = body_.parent_scope[scope_];
      } else if (lexer_.accept(".loc")) {
        parse_location();
      } else if (lexer_.accept(".pragma") || lexer_.peek() == ";") {
        saw_nounroll_ |= lexer_.peek() == "\"nounroll\"";
        lexer_.skip_statement();
      } else if (lexer_.at_directive()) {
        parse_declaration(lexer_, {.scope = scope_}, body_.variables);
      } else {
        parse_statement();
      }
    }
    return std::move(body_);
  }

 private:
  using Position = std::array<std::uint64_t, 3>;  // file, line and column

  Position parse_position() { return {lexer_.integer(), lexer_.integer(), lexer_.integer()}; }

  int add_location(const Position& position, int inlined_at) {
    body_.locations.push_back({static_cast<std::uint32_t>(position[0]),
                               static_cast<std::uint32_t>(position[1]), inlined_at});
    return latest_at_[position] = static_cast<int>(body_.locations.size()) - 1;
  }

  // `inlined_at` gives only a position. The rest of the chain is in the latest .loc that had it.
  void parse_location() {
    const Position position = parse_position();
    int inlined_at = -1;
    while (lexer_.accept(",")) {
      if (lexer_.word() != "inlined_at") {
        parse_scalar(lexer_);
        continue;
      }
      const Position caller = parse_position();
      inlined_at = latest_at_.contains(caller) ? latest_at_[caller] : add_location(caller, -1);
    }
    // Line 0 marks code that the compiler has moved, or made up.
    if (position[1] != 0) location_ = add_location(position, inlined_at);
  }

  void parse_label(std::string_view name) {
    Label label{.name = name, .scope = scope_, .statement = body_.statements.size()};
    if (lexer_.accept(".callprototype") || lexer_.accept(".calltargets")) {
      lexer_.skip_statement();
    } else if (lexer_.accept(".branchtargets")) {
      label.targets = parse_operands(lexer_);
    }
    body_.labels.push_back(std::move(label));
  }

  void parse_statement() {
    Statement statement{.scope = scope_, .location = location_};
    if (lexer_.accept("@")) statement.guard = parse_scalar(lexer_);
    statement.opcode = lexer_.word();
    if (lexer_.accept(":")) return parse_label(statement.opcode);
    statement.follows_nounroll = std::exchange(saw_nounroll_, false);
    while (lexer_.at_directive()) {  // inline PTX may put spaces between modifiers
      statement.opcode = {statement.opcode.begin(), lexer_.next().end()};
    }
    statement.operands = parse_operands(lexer_);
    body_.statements.push_back(std::move(statement));
  }

  Lexer lexer_;
  Body body_;
  std::uint32_t scope_ = 0;
  int location_ = -1;
  bool saw_nounroll_ = false;
  std::map<Position, int> latest_at_;
};

// An address may be written `generic(name)+4`. It is the same number in the emulator.
Operand parse_initial_value(Lexer& lexer) {
  Operand value = parse_scalar(lexer);
  if (value.name != "generic" || !lexer.accept("(")) return value;
  value = parse_scalar(lexer);
  lexer.expect(")");
  value.value += parse_offsets(lexer);
  return value;
}

}  // namespace

Module parse_module(std::string_view text) {
  Module module;
  std::map<std::string_view, Resources> resources;
  std::map<std::string_view, std::string_view> sections;
  std::set<std::string_view> read_only;
  Lexer lexer(text);
  while (!lexer.at_end()) {
    if (lexer.accept(".version") || lexer.accept(".address_size")) {
      lexer.next();
    } else if (lexer.accept(".target")) {
      parse_target(lexer, module.target);
    } else if (lexer.accept(".runs_on")) {
      module.target.runs_on = parse_numbers(lexer);
    } else if (lexer.accept(".unfused")) {
      module.target.fuses_products = false;
      lexer.expect(";");
    } else if (lexer.accept(".resources")) {
      Resources& said = resources[lexer.word()];
      const std::vector<unsigned> numbers = parse_numbers(lexer);
      if (numbers.size() != 3) lexer.fail("three numbers");
      said = {numbers[0], numbers[1], numbers[2]};
    } else if (lexer.accept(".file")) {
      module.files.push_back(parse_file(lexer));
    } else if (lexer.accept(".section")) {
      const std::string_view name = lexer.next();
      sections[name] = lexer.skip_braces();
    } else if (lexer.accept(".read_only")) {
      read_only.insert(lexer.word());
      lexer.expect(";");
    } else if (lexer.accept(".pragma") || lexer.accept(".alias")) {
      lexer.skip_statement();
    } else {
      const bool is_extern = lexer.accept(".extern");
      const bool is_visible =
          lexer.accept(".visible") || lexer.accept(".weak") || lexer.accept(".common");
      if (lexer.peek() == ".entry" || lexer.peek() == ".func") {
        module.functions.push_back(parse_function(lexer, is_visible));
      } else {
        parse_declaration(lexer, {.is_extern = is_extern, .is_visible = is_visible},
                          module.variables);
      }
    }
  }
  for (Function& function : module.functions) {
    function.resources = resources[function.name];
    for (Variable& each : function.parameters) each.is_read_only = read_only.contains(each.name);
  }
  module.debug_sections = {sections[".debug_info"], sections[".debug_abbrev"],
                           sections[".debug_loc"]};
  return module;
}

Body parse_body(std::string_view text) { return BodyParser(text).parse(); }

void parse_initializer(std::string_view text,
                       const std::function<void(const Operand&, int)>& element) {
  for (Lexer lexer(text); !lexer.at_end();) {
    if (lexer.accept("{") || lexer.accept("}") || lexer.accept(",")) continue;
    const Operand value = parse_initial_value(lexer);
    if (!lexer.accept("(")) {
      element(value, -1);
      continue;
    }
    element(parse_initial_value(lexer), std::countr_zero(value.value) / 8 % 8);  // 0xFF00(name)
    lexer.expect(")");
  }
}

}  // namespace emulator::ptx
