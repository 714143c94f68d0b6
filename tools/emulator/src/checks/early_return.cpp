#include "checks/early_return.hpp"

#include <algorithm>
#include <cctype>
#include <map>

#include "engine/code.hpp"

namespace emulator {
namespace {

// A `return;`, an `exit` in inline PTX, or a macro that may hide one.
bool may_end_thread(std::string line) {
  line.erase(std::min(line.find("//"), line.size()));
  std::erase_if(line, [](unsigned char c) { return std::isspace(c) != 0; });
  const bool starts_with_macro = line.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ_") >= 3;
  return line.find("return;") != std::string::npos || line.find("exit;") != std::string::npos ||
         (starts_with_macro && !line.empty());
}

bool source_may_return(const Code& code) {
  std::map<const SourceFile*, std::pair<std::uint32_t, std::uint32_t>> spans;
  for (const Instruction& instruction : code.instructions) {
    const SourceLine line = instruction.line;
    if (!line) continue;
    auto& [first, last] = spans.try_emplace(line.file, line.number, line.number).first->second;
    first = std::min(first, line.number);
    last = std::max(last, line.number);
  }
  for (const auto& [file, span] : spans) {
    const auto lines = lines_of({file, span.first}, span.second - span.first + 1);
    if (lines.empty() || lines.front().empty()) return true;  // the file is gone, or has changed
    if (std::ranges::any_of(lines, may_end_thread)) return true;
  }
  return spans.empty();
}

}  // namespace

bool may_return_early(const Function& kernel) {
  static std::map<const Function*, bool> known;
  const auto [place, is_new] = known.try_emplace(&kernel);
  if (is_new) place->second = source_may_return(kernel.code());
  return place->second;
}

}  // namespace emulator
