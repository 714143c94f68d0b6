#include "number_parser.hpp"

#include <array>
#include <charconv>
#include <cmath>
#include <type_traits>

#include "characters.hpp"

namespace {

constexpr auto npos = std::string_view::npos;
constexpr auto is_comma = [](char c) { return c == ','; };
constexpr auto is_word_break = [](char c) { return is_space(c) || c == ';'; };
constexpr auto is_sign = [](char c) { return c == '+' || c == '-'; };

// Up to 2^53 a double holds every whole number. Past that, print it and compare the digits.
bool is_rounded_whole_number(std::string_view text, double value) {
  if (std::abs(value) < 0x1p53) return false;
  text = trim_front(text, [](char c) { return is_sign(c) || c == '0'; });
  const std::string_view digits = take_until(text, [](char c) { return c == '.'; });
  if (!std::ranges::all_of(digits, is_digit) || text.find_first_not_of('0') != npos) return false;
  std::array<char, 310> exact;  // the largest double has 309 digits
  char* const end =
      std::to_chars(exact.begin(), exact.end(), std::abs(value), std::chars_format::fixed, 0).ptr;
  return digits != std::string_view(exact.begin(), end);
}

// Refuses the values that from_chars reads and a sort cannot keep.
template <class Key>
Key checked(Key key, std::string_view text) {
  if constexpr (std::is_floating_point_v<Key>) {
    if (std::isnan(key)) throw ParseError{ParseError::not_a_number, text};
    if (is_rounded_whole_number(text, key)) throw ParseError{ParseError::inexact, text};
  }
  return key;
}

template <class Key>
Key parse_number(std::string_view text) {
  const bool has_plus = text.starts_with('+') && !text.starts_with("+-");
  Key key{};
  const auto [end, error] = std::from_chars(text.begin() + (has_plus ? 1 : 0), text.end(), key);
  if (end != text.end() || error == std::errc::invalid_argument) {
    throw ParseError{ParseError::not_a_number, text};
  }
  if (error != std::errc{}) throw ParseError{ParseError::out_of_range, text};
  return checked(key, text);
}

// 1,234 or 12,345,678.9
bool has_thousands_commas(std::string_view word) {
  word = trim_front(word, is_sign);
  const std::size_t first = word.find(',');
  const std::string_view whole = take_until(word, [](char c) { return c == '.'; });
  if (first == 0 || first > 3 || first > whole.size() || word.find(',') != npos) return false;
  for (std::size_t i = 0; i < whole.size(); ++i) {
    if (i % 4 == first ? whole[i] != ',' : !is_digit(whole[i])) return false;
  }
  return whole.size() % 4 == first;
}

// 1,5 or 1.234,5 or 1,5e3
bool has_decimal_comma(std::string_view word) {
  if (std::ranges::count(word, ',') != 1) return false;
  const std::string_view whole = take_until(word, is_comma);
  const std::size_t point = whole.rfind('.');
  return !word.empty() && is_digit(word.front()) && word.find('.') == npos &&
         (point == npos || whole.size() - point == 4) && (whole.empty() || !is_quote(whole.back()));
}

// Whether the commas in `word` may belong to one number, and not stand between several.
template <class Key>
bool has_ambiguous_comma(std::string_view word, bool is_whole_line, Layout layout) {
  if (word.find(',') == npos) return false;
  if (is_whole_line && layout == Layout::all_numbers) return false;  // a row of a CSV file
  const bool is_pair_of_integers =
      is_whole_line && layout == Layout::row && std::is_integral_v<Key>;
  return has_thousands_commas(word) || (has_decimal_comma(word) && !is_pair_of_integers);
}

// A line is words, parted by spaces or semicolons. A word is fields, parted by commas.
template <class Key>
Key* parse_line(std::string_view line, Layout layout, Key* out) {
  const std::string_view content = trim(trim_back(line, is_separator), is_space);
  std::string_view rest = content;
  if (const std::string_view inside = unquoted(content);
      std::ranges::none_of(inside, is_quote) && inside.size() != content.size()) {
    // All that stands in one pair of quotes is one value.
    if (has_thousands_commas(inside) || has_decimal_comma(inside)) {
      throw ParseError{ParseError::ambiguous_comma, inside};
    }
    if (!inside.empty()) *out++ = parse_number<Key>(inside);
    return out;
  }

  Key* const first = out;
  while (!rest.empty()) {
    std::string_view word = trim_back(take_until(rest, is_word_break), is_comma);
    if (has_ambiguous_comma<Key>(word, word.size() == content.size(), layout)) {
      throw ParseError{ParseError::ambiguous_comma, word};
    }
    while (!word.empty()) {
      const std::string_view field = unquoted(take_until(word, is_comma));
      if (!field.empty()) *out++ = parse_number<Key>(field);
    }
  }
  if (layout != Layout::column || out == first) return out;
  if (out - first > 1) throw ParseError{ParseError::several_on_line, content};
  if (is_separator(content.front())) throw ParseError{ParseError::later_column, content};
  return out;
}

template <class Key>
void parse_lines(std::string_view lines, Layout layout, Key* out) {
  while (!(lines = trim_front(lines, is_line_end)).empty()) {
    // Nearly every line is a bare number, which takes only this call.
    Key key{};
    const auto [end, error] = std::from_chars(lines.begin(), lines.end(), key);
    if (error == std::errc{} && (end == lines.end() || is_line_end(*end))) {
      *out++ = checked(key, {lines.begin(), end});
      lines = {end, lines.end()};
    } else {
      out = parse_line(take_until(lines, is_line_end), layout, out);
    }
  }
}

// Whether a stretch of a line shows by itself that the line is a list, whatever comes before and
// after it: it has several words, or commas that cannot be those of one number.
bool is_plainly_a_list(std::string_view stretch, bool by_commas) {
  const auto is_in_field = [](char c) { return !is_separator(c); };
  stretch = trim(trim(stretch, is_in_field), is_separator);  // leaves whole fields
  if (!by_commas) return std::ranges::any_of(stretch, is_word_break);
  return std::ranges::count(stretch, ',') >= 2 && !has_thousands_commas(stretch);
}

// A line's meaning depends on the whole of it only through its quotes, its being a single word, and
// the pattern of a word's commas. With a plain list on each side of the cut, none of those changes.
std::size_t cut_within_line(std::string_view stretch) {
  if (std::ranges::any_of(stretch, is_quote)) return npos;
  const bool by_commas = std::ranges::none_of(stretch, is_word_break);
  const std::size_t cut = stretch.find_first_of(by_commas ? "," : " \t;", stretch.size() / 2);
  const bool is_safe = cut != npos && is_plainly_a_list(stretch.substr(0, cut), by_commas) &&
                       is_plainly_a_list(stretch.substr(cut), by_commas);
  return is_safe ? cut : npos;
}

}  // namespace

std::size_t place_to_cut(std::string_view lines, std::size_t from, Layout layout) {
  constexpr std::size_t stretch_bytes = 256;
  for (; from < lines.size(); from += stretch_bytes) {
    const std::string_view stretch = lines.substr(from, stretch_bytes);
    std::size_t cut = stretch.find_first_of("\r\n");
    if (cut == npos && layout != Layout::column) cut = cut_within_line(stretch);
    if (cut != npos) return from + cut;
  }
  return lines.size();
}

std::size_t count_words(std::string_view lines) {
  // Marking and counting are loops of their own, simple enough for the compiler to vectorize.
  constexpr std::size_t block_size = 256;
  std::array<unsigned char, 1 + block_size> in_word{};  // [0] is for the character before the block
  std::size_t words = 0;
  for (std::size_t first = 0; first < lines.size(); first += block_size) {
    const std::string_view block = lines.substr(first, block_size);
    for (std::size_t i = 0; i < block.size(); ++i) {
      const unsigned char c = block[i];
      unsigned char mark = c > ' ';
      for (const unsigned char padding : {',', ';', '"', '\''}) mark -= c == padding;
      in_word[1 + i] = mark;
    }
    unsigned char starts = 0;  // at most every other character
    for (std::size_t i = 0; i < block.size(); ++i) starts += in_word[i] < in_word[1 + i];
    words += starts;
    in_word[0] = in_word[block.size()];
  }
  return words;
}

void parse_numbers(std::string_view lines, Layout layout, std::int64_t* out) {
  parse_lines(lines, layout, out);
}

void parse_numbers(std::string_view lines, Layout layout, double* out) {
  parse_lines(lines, layout, out);
}
