#include "files/number_parser.hpp"

#include <algorithm>
#include <climits>
#include <optional>
#include <string>
#include <vector>

#include "tools/harness/testing/testing.hpp"

// The reader sizes its array by count_words, so a key too many would overrun it, and a key too few
// would leave a number in it that the file never held.
TEST_CASE("the parser stores one key for each counted word or refuses the text") {
  const std::string alphabet = "0123411111-+.e,,;\"\"' \t\n\n\r#\x01";
  auto random = [drawn = 0]() mutable { return lab::random_bits(7, drawn++); };
  int accepted = 0;
  for (int trial = 0; trial < 30'000; ++trial) {
    std::string text(random() % 10, ' ');
    for (char& c : text) c = alphabet[random() % alphabet.size()];
    constexpr std::int64_t untouched = INT64_MIN;
    std::vector<std::int64_t> keys(text.size(), untouched);
    bool refused = false;
    try {
      parse_numbers(text, static_cast<Layout>(trial % 3), keys.data());
      ++accepted;
    } catch (const ParseError& error) {
      refused = true;
      REQUIRE(error.text.data() >= text.data());
      REQUIRE(error.text.data() + error.text.size() <= text.data() + text.size());
    }
    const std::size_t stored = keys.size() - std::ranges::count(keys, untouched);
    INFO(text);
    REQUIRE((refused ? stored <= count_words(text) : stored == count_words(text)));
  }
  CHECK(accepted > 3000);
}

namespace {

// The numbers, or nothing if the text is refused.
std::optional<std::vector<std::int64_t>> parsed(std::initializer_list<std::string_view> parts,
                                                Layout layout) try {
  std::vector<std::int64_t> keys;
  for (const std::string_view part : parts) {
    const std::size_t first = keys.size();
    keys.resize(first + count_words(part));
    parse_numbers(part, layout, keys.data() + first);
  }
  return keys;
} catch (const ParseError&) {
  return std::nullopt;
}

}  // namespace

TEST_CASE("a long line that is cut in two gives the same numbers, or is refused as well") {
  const std::vector<std::string> separators{",", " ", ", ", ";", "\t", ",,"};
  const std::vector<std::string> oddities{" 1,5", " 1,234 ", "\" 7 \"", "\"",
                                          "x",    "\n",      " ",       ",1,"};
  auto random = [drawn = 0]() mutable { return lab::random_bits(8, drawn++); };
  int cut_and_accepted = 0;
  int cut_and_refused = 0;
  for (int trial = 0; trial < 20'000; ++trial) {
    // Three digits after every comma look like one huge number.
    const std::uint64_t lowest = random() % 2 == 0 ? 100 : 0;
    const std::string& separator = separators[random() % separators.size()];
    const std::uint64_t rarity = 20 + random() % 400;
    std::string text;
    for (std::uint64_t left = 1 + random() % 150; left > 0; --left) {
      text += std::to_string(lowest + random() % 900);
      if (random() % rarity == 0) text += oddities[random() % oddities.size()];
      if (left > 1) text += separator;
    }
    const auto layout = static_cast<Layout>(random() % 3);
    const std::string_view whole = text;
    const std::size_t cut = place_to_cut(whole, random() % text.size(), layout);
    const auto expected = parsed({whole}, layout);
    INFO(text, " cut at ", cut);
    REQUIRE(parsed({whole.substr(0, cut), whole.substr(cut)}, layout) == expected);
    if (cut < text.size() && text[cut] != '\n') ++(expected ? cut_and_accepted : cut_and_refused);
  }
  CHECK(cut_and_accepted > 3000);
  CHECK(cut_and_refused > 300);
}
