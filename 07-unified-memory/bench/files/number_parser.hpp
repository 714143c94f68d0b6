// Reads the numbers on lines of text. It never guesses: what could mean two things is refused.
#pragma once

#include <cstdint>
#include <string_view>

enum class Layout : std::uint8_t {
  column,       // several lines, with one number on each
  row,          // a single line of numbers
  all_numbers,  // any count on any line, because the user said so
};

struct ParseError {
  enum Cause : std::uint8_t {
    not_a_number,
    out_of_range,
    inexact,
    ambiguous_comma,
    several_on_line,
    later_column,
  };
  Cause cause;
  std::string_view text;  // the part of the input that is at fault
};

// How many numbers `lines` holds if it is valid. It only looks for where words begin, which is far
// quicker than parsing them. `parse_numbers` never stores more than this.
std::size_t count_words(std::string_view lines);

// The first place from `from` on where `lines` can be cut, so that the two parts give the same
// numbers as the whole, or are refused if it is. That is a line's end, or inside a long list.
std::size_t place_to_cut(std::string_view lines, std::size_t from, Layout layout);

// Stores the numbers from `out` on. Throws ParseError at the first fault.
void parse_numbers(std::string_view lines, Layout layout, std::int64_t* out);
void parse_numbers(std::string_view lines, Layout layout, double* out);
