// Places in the program's source.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace emulator {

struct SourceFile {
  std::string path;  // as reports show it: relative to the working directory, if it is under that
  bool is_users = false;  // and not a header of the toolkit or the system
  std::string absolute_path;
};

// The same path always gives the same object.
const SourceFile& source_file(std::string_view path);

struct SourceLine {
  const SourceFile* file = nullptr;
  std::uint32_t number = 0;

  explicit operator bool() const { return file != nullptr; }
  auto operator<=>(const SourceLine&) const = default;
};

// The text of `count` lines from `first` on, or of as many as can be read.
std::vector<std::string> lines_of(SourceLine first, std::uint32_t count);

// The text of the line, or nothing if the file cannot be read.
std::string text_of(SourceLine line);

// Where a call was made. Finding a host call's line is slow, so it waits until a report needs it.
struct Origin {
  // The host's call stack, as it is now. It may be called in a signal handler.
  static Origin here();

  // The innermost line that is in the user's own files.
  [[nodiscard]] SourceLine line() const;
  // The same, but past any C++ header: a wrapper of cudaMalloc says little about which array it
  // was.
  [[nodiscard]] SourceLine line_outside_helpers() const;

  SourceLine device_line;  // set instead, for a call from a kernel
  std::array<void*, 40> return_addresses{};
};

}  // namespace emulator
