// Saving a picture without losing an earlier one.
#pragma once

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <string>
#include <system_error>

inline bool file_holds(const std::string& name, const std::string& bytes) {
  std::error_code not_a_file;
  if (std::filesystem::file_size(name, not_a_file) != bytes.size()) return false;
  std::string content(bytes.size(), '\0');
  std::ifstream file(name, std::ios::binary);
  return file.read(content.data(), std::ssize(content)) && content == bytes;
}

// Saves it as julia.png or, where that is another picture, as julia-2.png, julia-3.png and so on.
// Returns the name.
inline std::string save_without_replacing(const std::string& png) {
  for (int number = 1;; ++number) {
    std::string name = number == 1 ? "julia.png" : "julia-" + std::to_string(number) + ".png";
    if (file_holds(name, png)) return name;
    std::FILE* file = std::fopen(name.c_str(), "wbx");  // x: fails if the name is taken
    if (file == nullptr && errno == EEXIST) continue;
    const bool written = file != nullptr && std::fwrite(png.data(), png.size(), 1, file) == 1;
    if (file != nullptr && std::fclose(file) == 0 && written) return name;
    const int cause = errno;
    if (file != nullptr) std::remove(name.c_str());
    throw std::system_error(cause, std::generic_category(), "cannot write '" + name + "'");
  }
}
