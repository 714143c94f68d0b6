#include "heading.hpp"

#include <cctype>

#include "characters.hpp"

namespace {

// More lines of words than this are data that is not numbers, and no heading.
constexpr int max_title_lines = 20;

// Outside ASCII, this goes by the first byte of a UTF-8 character. Those left out begin signs that
// people type in front of numbers: no-break spaces, currencies, minus signs and full-width digits.
bool begins_letter(unsigned char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c > 0xc2 && c != 0xe2 && c != 0xef);
}

// Whether the first word stands for a number, a missing one, or a spreadsheet's error.
bool starts_with_value(std::string_view line) {
  line = trim_front(line, [](char c) { return is_padding(c) || c == '+' || c == '-'; });
  const std::string_view word = take_until(line, is_padding);
  const auto lower_case = [](unsigned char c) { return std::tolower(c); };
  for (const std::string_view value :
       {"inf", "infinity", "nan", "na", "n/a", "null", "#n/a", "#div/0!", "#name?", "#null!",
        "#num!", "#ref!", "#value!"}) {
    if (std::ranges::equal(word, value, {}, lower_case)) return true;
  }
  return false;
}

// A title has a letter before any digit, so a mistyped first number (123HD23330, $5) is not one.
// A rule such as ----- belongs to the title too.
bool is_title(std::string_view line) {
  const auto first_digit = std::ranges::find_if(line, is_digit);
  const bool is_rule = line.size() > 1 && line.find_first_not_of("-=_* ") == std::string_view::npos;
  return is_rule || std::any_of(line.begin(), first_digit, begins_letter);
}

// A word and then a number, such as "about 12.5". Under a title, that may be the first value.
bool is_labelled_number(std::string_view line) {
  const std::string_view label = take_until(line, is_space);
  return std::ranges::none_of(label, is_digit) && std::ranges::any_of(line, is_digit) &&
         trim_front(line, [](char c) { return c == '-'; }).find_first_not_of("0123456789.") ==
             std::string_view::npos;
}

}  // namespace

Heading take_heading(std::string_view& text) {
  Heading heading;
  int title_lines = 0;
  for (std::string_view rest = text; !rest.empty(); text = rest) {
    const std::string_view line = take_line(rest);
    const std::string_view content = trim(line, is_padding);
    if (content.empty()) continue;
    if (starts_with_value(content) || line.find('\0') != std::string_view::npos) break;
    if (!content.starts_with('#')) {
      if (!is_title(content) || ++title_lines > max_title_lines) break;
      if (title_lines > 1 && is_labelled_number(content)) break;
      heading.only_comments = false;
    }
    heading.text.append(line).push_back('\n');
  }
  return heading;
}
