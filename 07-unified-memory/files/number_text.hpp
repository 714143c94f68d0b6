// Numbers parted by white space. The text is cut into pieces, for all the host's cores to read.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "keys.hpp"

class NumberText {
 public:
  // Checks and counts the numbers. Throws BadInput with the line and text of the first bad one.
  NumberText(std::string_view text, Format format, const std::string& file_name);

  [[nodiscard]] std::size_t count() const { return first_key_.back(); }
  void store(const Keys& keys) const;

 private:
  std::vector<std::string_view> pieces_;
  std::vector<std::size_t> first_key_;  // for each piece, and then the count of all
};
