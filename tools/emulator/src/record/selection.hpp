#pragma once

#include <optional>
#include <string>

#include "engine/launch.hpp"

namespace emulator::record {

// A block or a thread: its coordinates, or one number that counts with x changing fastest.
struct Index {
  // UINT64_MAX if the shape has no such coordinates.
  [[nodiscard]] std::uint64_t rank_in(Dim3 shape) const;

  std::vector<std::uint64_t> coordinates{0};
};

// As in LAB_TRACE="kernel=add,block=(2,1),thread=5".
struct Selection {
  // Throws a Diagnostic, which names the variable, for text that means nothing.
  static Selection parse(const char* variable, const std::string& text);

  // Kernels are named with or without their namespaces and template arguments.
  [[nodiscard]] bool names(const Function& function) const;

  std::string kernel;
  std::optional<std::uint64_t> launch;  // from 1
  bool wants_last_launch = false;
  std::optional<Index> block;
  std::optional<Index> thread;
  std::uint64_t warp = 0;
  std::uint64_t first_line = 0, last_line = UINT64_MAX;
  std::optional<std::uint64_t> limit;
};

}  // namespace emulator::record
