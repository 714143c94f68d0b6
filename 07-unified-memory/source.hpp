// Where the keys come from: a file, or a seed.
#pragma once

#include <functional>
#include <string>

#include "keys.hpp"

struct Source {
  std::size_t count;
  // Puts the keys into memory that the caller has made ready. Call it once. It owns the text.
  std::function<void(const Keys&)> store;
};

// Throws BadInput if the file cannot be read, or holds anything but numbers.
Source source_from_file(const std::string& path, Format format);
Source source_from_seed(std::size_t count, std::uint64_t seed);
