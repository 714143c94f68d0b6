// Places in the program's source. Its text is only ever shown: no verdict depends on it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace emulator {

struct SourceFile {
  enum class Owner : std::uint8_t {
    user,
    system,  // a header of the toolkit or the host's compiler, or a file that nvcc generated
    library  // of those, CUB, Thrust and cooperative groups, which have whole algorithms
  };
  std::string path;  // as reports show it: relative to the working directory, if it is under that
  std::string absolute_path;
  Owner owner = Owner::system;

  [[nodiscard]] bool is_users() const { return owner == Owner::user; }
};

// The same path always gives the same object.
const SourceFile& source_file(std::string_view path);

// Whether `name` is the file's path, or the last parts of it.
bool is_named(const SourceFile& file, const std::string& name);

struct SourceLine {
  const SourceFile* file = nullptr;
  std::uint32_t number = 0;

  explicit operator bool() const { return file != nullptr; }
  auto operator<=>(const SourceLine&) const = default;
};

// The text of the line, or nothing if the file cannot be read.
std::string text_of(SourceLine line);

}  // namespace emulator
