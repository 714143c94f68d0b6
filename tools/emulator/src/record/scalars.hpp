// The numbers and pointers that a value of some type is made of.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "record/step.hpp"

namespace emulator::record {

struct Scalar {
  // `bytes` start at the scalar.
  [[nodiscard]] std::uint64_t bits_in(const std::byte* bytes) const;
  [[nodiscard]] std::string text_of(const std::byte* bytes) const;

  std::string path;  // "[3].x"
  const DataType* type;
  std::int64_t offset;
  unsigned first_bit = 0, bits = 0;  // of a bit field
};

// Those that lie wholly in some of a value's bytes.
std::vector<Scalar> scalars_in(const DataType& type, std::int64_t first, std::int64_t count);
// The same for an array of such values.
std::vector<Scalar> scalars_in_array(const DataType& element, std::int64_t first,
                                     std::int64_t count);

// What an array of any dimensions is an array of.
const DataType& innermost_element(const DataType& type);

}  // namespace emulator::record
