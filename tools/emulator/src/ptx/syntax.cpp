#include "ptx/syntax.hpp"

#include <algorithm>
#include <array>

namespace emulator::ptx {
namespace {

struct TypeFacts {
  std::string_view name;
  unsigned bytes;
};

// In the order of Type.
// clang-format off
constexpr auto types = std::to_array<TypeFacts>({
    {"pred", 0},
    {"b8", 1}, {"b16", 2}, {"b32", 4}, {"b64", 8}, {"b128", 16},
    {"u8", 1}, {"u16", 2}, {"u32", 4}, {"u64", 8}, {"u16x2", 4},
    {"s8", 1}, {"s16", 2}, {"s32", 4}, {"s64", 8}, {"s16x2", 4},
    {"e4m3x2", 2}, {"e5m2x2", 2}, {"f16", 2}, {"f16x2", 4}, {"bf16", 2}, {"bf16x2", 4},
    {"tf32", 4}, {"f32", 4}, {"f64", 8}});
// clang-format on

}  // namespace

std::optional<Type> type_named(std::string_view name) {
  const auto* found = std::ranges::find(types, name, &TypeFacts::name);
  if (found == types.end()) return std::nullopt;
  return static_cast<Type>(found - types.begin());
}

unsigned size_of(Type type) { return types.at(static_cast<std::size_t>(type)).bytes; }

std::optional<Space> space_named(std::string_view name) {
  if (name == "global") return Space::global;
  if (name == "const") return Space::constant;
  if (name == "shared") return Space::shared;
  if (name == "local") return Space::local;
  if (name == "param") return Space::param;
  if (name == "reg") return Space::reg;
  return std::nullopt;
}

}  // namespace emulator::ptx
