// The kinds of character in a file of numbers, and ways to cut text at them.
#pragma once

#include <algorithm>
#include <string_view>

// These are lambdas so that the algorithms that take them can inline them.
inline constexpr auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
inline constexpr auto is_space = [](char c) { return c == ' ' || (c >= '\t' && c <= '\r'); };
inline constexpr auto is_line_end = [](char c) { return c == '\n' || c == '\r'; };
inline constexpr auto is_quote = [](char c) { return c == '"' || c == '\''; };
inline constexpr auto is_separator = [](char c) { return is_space(c) || c == ',' || c == ';'; };

// Whether `c` is one that may stand around a number, and never in it.
inline constexpr auto is_padding = [](char c) { return is_separator(c) || is_quote(c); };

// Removes from `text` all up to the first character that passes `is_end`, and that character too.
// Returns what stood before it.
std::string_view take_until(std::string_view& text, auto is_end) {
  const std::string_view taken(text.begin(), std::find_if(text.begin(), text.end(), is_end));
  text.remove_prefix(std::min(taken.size() + 1, text.size()));
  return taken;
}

// take_until a line's end. It searches a block at a time with memchr, since a line may be
// gigabytes.
inline std::string_view take_line(std::string_view& text) {
  constexpr std::size_t block_bytes = 4096;
  std::size_t end = 0;
  for (std::size_t length = block_bytes; length == block_bytes; end += length) {
    const std::string_view block = text.substr(end, block_bytes);
    length = std::min({block.find('\n'), block.find('\r'), block.size()});
  }
  const std::string_view line = text.substr(0, end);
  text.remove_prefix(std::min(end + 1, text.size()));
  return line;
}

std::string_view trim_front(std::string_view text, auto is_unwanted) {
  return {std::find_if_not(text.begin(), text.end(), is_unwanted), text.end()};
}

std::string_view trim_back(std::string_view text, auto is_unwanted) {
  return {text.begin(), std::find_if_not(text.rbegin(), text.rend(), is_unwanted).base()};
}

std::string_view trim(std::string_view text, auto is_unwanted) {
  return trim_back(trim_front(text, is_unwanted), is_unwanted);
}

inline std::string_view unquoted(std::string_view text) {
  const bool quoted = text.size() >= 2 && is_quote(text.front()) && text.back() == text.front();
  return quoted ? trim(text.substr(1, text.size() - 2), is_space) : text;
}
