// The bytes of a file, or of standard input.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

// Bytes from malloc, which can grow a large block without copying it.
struct Buffer {
  std::unique_ptr<char, decltype(&std::free)> data{nullptr, std::free};
  std::size_t size = 0;

  [[nodiscard]] std::string_view view() const { return {data.get(), size}; }
};

// Everything here throws BadInput with the file's name and the cause.
class InputFile {
 public:
  explicit InputFile(const std::string& path);  // "-" is standard input

  [[nodiscard]] const std::string& name() const { return name_; }

  // Known beforehand for an ordinary file, but not for a pipe.
  [[nodiscard]] std::optional<std::size_t> size() const { return size_; }

  // Reads all of a file of known size.
  void read_into(void* memory);

  // Reads to the end, unless that would take more memory than is free.
  Buffer read_all();

 private:
  std::size_t read_some(void* memory, std::size_t bytes);

  std::string name_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  std::optional<std::size_t> size_;
};
