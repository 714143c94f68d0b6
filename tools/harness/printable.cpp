// Apart from text.cpp, so that an exercise's check is built without the JSON library.
#include <fmt/format.h>

#include "tools/harness/text.hpp"

namespace lab {

std::string printable(std::string_view text) {
  std::string shown;
  for (const unsigned char c : valid_utf8(text)) {
    shown +=
        c < ' ' || c == 0x7f ? fmt::format("\\x{:02x}", c) : std::string(1, static_cast<char>(c));
  }
  return shown;
}

}  // namespace lab
