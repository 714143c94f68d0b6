#pragma once

#include <vector>

#include "engine/shape.hpp"

namespace emulator::races {

// Copies of the shapes that a list of accesses has. Most share a few.
class ShapePool {
 public:
  [[gnu::always_inline]] std::uint32_t index_of(const Shape& shape) {
    std::uint32_t& recent = recent_[shape.hash >> 56];
    if (recent >= shapes_.size() || shapes_[recent].hash != shape.hash) [[unlikely]] {
      recent = shapes_.size();
      shapes_.push_back(shape);
    }
    return recent;
  }
  const Shape& operator[](std::uint32_t index) const { return shapes_[index]; }
  [[nodiscard]] std::size_t bytes() const { return shapes_.size() * sizeof(Shape); }

  // For when no list names any. A few are kept, since they will come again.
  void trim() {
    if (shapes_.size() > 32) shapes_.clear();
  }

 private:
  std::vector<Shape> shapes_;
  std::array<std::uint32_t, 256> recent_{};
};

}  // namespace emulator::races
