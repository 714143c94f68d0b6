#pragma once

#include <functional>

#include "record/step.hpp"

namespace emulator::record {

// Steps in a row, in little memory: most rows count up evenly, and take three words.
class PackedSteps {
 public:
  void add(const Step& step);
  void for_each(const std::function<void(const Step&)>& visit) const;

  [[nodiscard]] std::uint64_t count() const { return count_; }
  [[nodiscard]] std::uint64_t bytes() const { return bytes_.size(); }

 private:
  std::vector<std::byte> bytes_;
  std::uint64_t count_ = 0;
};

// A page works these values out from the stores, so they need not be kept.
inline bool has_known_values(const Touch& touch) {
  return touch.array->space == Space::shared && touch.kind == Touch::Kind::load;
}

}  // namespace emulator::record
