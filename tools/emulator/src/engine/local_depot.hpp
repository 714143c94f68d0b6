// nvcc puts all of a function's local arrays in one variable, its depot. Here they are parted
// again, so that an overrun of one is not taken for an access to the next.
#pragma once

#include <cstdint>
#include <set>
#include <string_view>
#include <vector>

#include "ptx/syntax.hpp"

namespace emulator {

// What a local variable takes, so that the next one is aligned.
constexpr std::uint64_t padded(std::uint64_t bytes) { return (bytes + 15) / 16 * 16; }

struct DepotPart {
  std::string_view name;  // the first part keeps the depot's
  std::uint64_t bytes;
  std::uint64_t start;  // its offset in the depot
  std::uint64_t lead;   // the bytes before that, which keep what is in it aligned
};

inline bool is_local_depot(std::string_view name) { return name.starts_with("__local_depot"); }

// Changes the offsets in `body` to where a Frame puts these parts, if they are locals in a row.
// `starts` are offsets at which variables are known to start, besides those that the code shows.
std::vector<DepotPart> split_local_depot(ptx::Body& body,
                                         const std::set<std::uint64_t>& starts = {});

}  // namespace emulator
