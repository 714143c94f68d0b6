#include "record/scalars.hpp"

#include <bit>
#include <cstring>

#include "isa/small_floats.hpp"
#include "support/text.hpp"

namespace emulator::record {
namespace {

using Kind = DataType::Kind;

struct ScalarFinder {
  void visit_elements(const Scalar& array, const DataType& element, std::int64_t from,
                      std::int64_t to) {
    const auto size = static_cast<std::int64_t>(element.bytes);
    if (size == 0) return;
    for (std::int64_t index = (from < 0 ? from - size + 1 : from) / size; index * size < to;
         ++index)
      visit({fmt::format("{}[{}]", array.path, index), &element, array.offset + index * size});
  }

  void visit(const Scalar& part) {
    const DataType& type = *part.type;
    const std::int64_t own_end = part.offset + static_cast<std::int64_t>(type.bytes);
    if (own_end <= first || part.offset >= end) return;
    if (type.kind == Kind::array) {
      visit_elements(part, *type.element, std::max(first, part.offset) - part.offset,
                     std::min(end, own_end) - part.offset);
    } else if (type.kind == Kind::record) {
      for (const auto& [name, member, offset, first_bit, bits] : type.members)
        visit({part.path + '.' + name, member, part.offset + static_cast<std::int64_t>(offset),
               first_bit, bits});
    } else if (type.kind != Kind::opaque && part.offset >= first && own_end <= end) {
      found.push_back(part);
    }
  }

  std::int64_t first, end;
  std::vector<Scalar> found;
};

}  // namespace

std::uint64_t Scalar::bits_in(const std::byte* bytes) const {
  std::uint64_t value = 0;
  std::memcpy(&value, bytes, std::min<std::uint64_t>(type->bytes, sizeof value));
  const unsigned unused = (64 - (bits != 0 ? bits : 8 * type->bytes)) % 64;
  value = value >> first_bit % 64 << unused;
  return type->kind == Kind::signed_integer ? static_cast<std::int64_t>(value) >> unused
                                            : value >> unused;
}

std::string Scalar::text_of(const std::byte* bytes) const {
  const std::uint64_t value = bits_in(bytes);
  switch (type->kind) {
    case Kind::boolean:
      return value != 0 ? "true" : "false";
    case Kind::pointer:
      return fmt::format("0x{:x}", value);
    case Kind::signed_integer: {
      const auto named = type->enumerators.find(static_cast<std::int64_t>(value));
      return named != type->enumerators.end() ? named->second
                                              : std::to_string(static_cast<std::int64_t>(value));
    }
    case Kind::bfloat:
      return fmt::format("{:.4g}", isa::bfloat_format.value_of(value));
    case Kind::floating:
      if (type->bytes == 2) return fmt::format("{:.5g}", isa::half_format.value_of(value));
      return type->bytes == 8
                 ? fmt::to_string(std::bit_cast<double>(value))
                 : fmt::to_string(std::bit_cast<float>(static_cast<std::uint32_t>(value)));
    default:
      return std::to_string(value);
  }
}

std::vector<Scalar> scalars_in(const DataType& type, std::int64_t first, std::int64_t count) {
  ScalarFinder finder{first, first + count};
  finder.visit({"", &type, 0});
  return finder.found;
}

std::vector<Scalar> scalars_in_array(const DataType& element, std::int64_t first,
                                     std::int64_t count) {
  ScalarFinder finder{first, first + count};
  finder.visit_elements({}, element, first, first + count);
  return finder.found;
}

const DataType& innermost_element(const DataType& type) {
  const DataType* element = &type;
  while (element->kind == Kind::array) element = element->element;
  return *element;
}

}  // namespace emulator::record
