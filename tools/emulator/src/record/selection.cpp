#include "record/selection.hpp"

#include <charconv>

#include "report/diagnostic.hpp"
#include "support/text.hpp"

namespace emulator::record {
namespace {

// Separators inside brackets belong to a template's arguments, or to coordinates.
std::vector<std::string> split(std::string_view text, std::string_view separators) {
  std::vector<std::string> parts(1);
  int depth = 0;
  for (const char c : text) {
    depth += c == '<' || c == '(' ? 1 : c == '>' || c == ')' ? -1 : 0;
    if (depth == 0 && separators.find(c) != separators.npos) {
      parts.emplace_back();
    } else {
      parts.back() += c;
    }
  }
  std::erase(parts, "");
  return parts;
}

// None unless they are all numbers.
std::vector<std::uint64_t> numbers_in(std::string_view text, std::string_view separators) {
  if (text.starts_with('(') && text.ends_with(')')) text = text.substr(1, text.size() - 2);
  std::vector<std::uint64_t> numbers;
  for (const std::string_view part : split(text, separators)) {
    const auto [end, error] = std::from_chars(part.begin(), part.end(), numbers.emplace_back());
    if (error != std::errc{} || end != part.end()) return {};
  }
  return numbers;
}

bool set(Selection& selection, const std::string& key, const std::string& value) {
  const std::vector<std::uint64_t> numbers = numbers_in(value, key == "line" ? "-" : ", ");
  const auto has_up_to = [&](std::size_t most) {
    return !numbers.empty() && numbers.size() <= most;
  };
  if (key == "kernel" && !value.empty()) {
    selection.kernel = value;
  } else if (key == "launch" && value == "last") {
    selection.wants_last_launch = true;
  } else if ((key == "block" || key == "thread") && has_up_to(3)) {
    (key == "block" ? selection.block : selection.thread) = Index{numbers};
  } else if (key == "line" && has_up_to(2)) {
    selection.first_line = numbers.front();
    selection.last_line = numbers.back();
  } else if ((key == "launch" || key == "limit") && has_up_to(1)) {
    (key == "launch" ? selection.launch : selection.limit) = numbers[0];
  } else if (key == "warp" && has_up_to(1)) {
    selection.warp = numbers[0];
  } else {
    return false;
  }
  return true;
}

std::string without_spaces(std::string text) {
  std::erase(text, ' ');
  return text;
}

}  // namespace

std::uint64_t Index::rank_in(Dim3 shape) const {
  if (coordinates.size() == 1) return coordinates[0];
  std::uint64_t rank = 0;
  for (unsigned axis = coordinates.size(); axis-- > 0;) {
    if (coordinates[axis] >= shape[axis]) return UINT64_MAX;
    rank = rank * shape[axis] + coordinates[axis];
  }
  return rank;
}

Selection Selection::parse(const char* variable, const std::string& text) {
  Selection selection;
  for (const std::string& word : split(text, ", ")) {
    const std::string key = word.substr(0, word.find('='));
    if (set(selection, key, word.substr(std::min(key.size() + 1, word.size())))) continue;
    throw Diagnostic{.problem = Problem::bad_setting,
                     .message = fmt::format("{} cannot hold '{}'", variable, word),
                     .fix =
                         "give any of kernel=NAME, launch=N, block=N, warp=N, thread=N, line=N and "
                         "limit=N, parted by commas"};
  }
  return selection;
}

bool Selection::names(const Function& function) const {
  const std::string wanted = "::" + without_spaces(kernel),
                    name = "::" + without_spaces(function.name);
  return kernel.empty() || name.ends_with(wanted) ||
         name.substr(0, name.find('<')).ends_with(wanted);
}

}  // namespace emulator::record
