// Every size and threshold of `double-buffered`.
#pragma once

#include <cstddef>

namespace double_buffered {

// A tiling says what a block computes (rows x columns of c), how far along k one pair of tiles
// reaches (depth), and what each thread computes. `speed` is the share of the large tiling's rate
// that it is expected to reach.
struct Large {
  static constexpr int rows = 128, columns = 256, depth = 8;
  static constexpr int thread_rows = 16, thread_columns = 8;
  static constexpr int blocks_per_sm = 1;
  static constexpr double speed = 1;
};

// For a product that has too few large tiles to fill the device.
struct Small {
  static constexpr int rows = 128, columns = 64, depth = 16;
  static constexpr int thread_rows = 8, thread_columns = 8;
  static constexpr int blocks_per_sm = 2;
  static constexpr double speed = 0.88;
};

// Costs, for choosing a schedule.
constexpr int steps_to_start_and_end =
    24;                                  // a block's first loads and its stores, in steps along k
constexpr int steps_to_add_a_part = 24;  // writing and reading its sums once more
constexpr double launch_cost = 600'000;  // in multiply-adds of one SM

// The room for the sums of tiles that are cut into parts.
constexpr std::size_t scratch_floats = std::size_t{8} << 20;

}  // namespace double_buffered
