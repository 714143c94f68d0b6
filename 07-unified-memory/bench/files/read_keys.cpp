#include "read_keys.hpp"

#include <optional>
#include <vector>

#include "characters.hpp"
#include "common/check.hpp"
#include "encoding.hpp"
#include "heading.hpp"
#include "parse_messages.hpp"
#include "tools/harness/machine.hpp"

namespace {

// For one core to parse: whole lines, or part of a long one.
struct Piece {
  std::string_view lines;
  std::size_t count = 0;
  std::size_t first_key = 0;
  std::optional<ParseError> error{};
};

std::vector<Piece> cut_into_pieces(std::string_view text, Layout layout) {
  constexpr std::size_t piece_bytes = 1 << 18;
  std::vector<Piece> pieces;
  while (!text.empty()) {
    pieces.push_back({text.substr(0, place_to_cut(text, piece_bytes, layout))});
    text.remove_prefix(pieces.back().lines.size());
  }
  return pieces;
}

void for_each_piece(std::vector<Piece>& pieces, const auto& work) {
  lab::parallel_for(pieces.size(), [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) work(pieces[i]);
  });
}

// Counting first tells each piece where its keys go, so they are parsed straight into one array.
template <class Key>
Buffer parse_in_parallel(std::string_view lines, Layout layout) {
  std::vector<Piece> pieces = cut_into_pieces(lines, layout);
  for_each_piece(pieces, [](Piece& piece) { piece.count = count_words(piece.lines); });
  std::size_t count = 0;
  for (Piece& piece : pieces) {
    piece.first_key = count;
    count += piece.count;
  }

  Buffer keys(count * sizeof(Key));
  for_each_piece(pieces, [&](Piece& piece) {
    try {
      parse_numbers(piece.lines, layout, reinterpret_cast<Key*>(keys.data()) + piece.first_key);
    } catch (const ParseError& error) {
      piece.error = error;  // an exception may not leave its thread
    }
  });
  for (const Piece& piece : pieces) {
    if (piece.error) throw ParseError(*piece.error);
  }
  return keys;
}

Layout layout_of(std::string_view lines) {
  take_line(lines);
  return std::ranges::all_of(lines, is_padding) ? Layout::row : Layout::column;
}

}  // namespace

Input read_keys(InputFile& file, Format format, bool all_numbers) {
  Buffer bytes = file.read();
  if (format == Format::bytes) return {format, std::move(bytes)};

  const std::string_view text = decode_text(bytes, file.name());
  std::string_view lines = text;
  Heading heading = take_heading(lines);
  if (lines.empty() && !heading.only_comments) {
    throw lab::BadInput(file.name() + " has no line of numbers: every line begins with a word");
  }
  const Layout layout = all_numbers ? Layout::all_numbers : layout_of(lines);
  try {
    Buffer keys = format == Format::integers ? parse_in_parallel<std::int64_t>(lines, layout)
                                             : parse_in_parallel<double>(lines, layout);
    return {format, std::move(keys), std::move(heading.text)};
  } catch (const ParseError& error) {
    throw lab::BadInput(file.name() + ", " + describe(error, text, lines, format));
  }
}
