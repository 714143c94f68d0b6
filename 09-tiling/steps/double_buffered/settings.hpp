// Every size and threshold of `double-buffered`.
#pragma once

#include <cstddef>

namespace double_buffered {

// A tiling says what a block computes (rows x columns of c), how far along k one pair of tiles
// reaches (depth), and what each thread computes. The other settings were chosen on an H100:
// - At `step_to_store`, a thread puts the next tiles in shared memory, and starts on those after.
// - `peels_loop` gives the last two turns, which load nothing, a loop of their own. The main loop
//   then needs no test, but there is twice the code to fetch, which a short launch feels.
// - `speed` is the share of the large tiling's rate that it reaches.
struct Large {
  static constexpr int rows = 256, columns = 128, depth = 8;
  static constexpr int thread_rows = 16, thread_columns = 8;
  static constexpr int blocks_per_sm = 1;
  static constexpr int step_to_store = 3;
  static constexpr bool peels_loop = true;
  static constexpr double speed = 1;
};

// For a product that has too few large tiles to fill the device, or too few rows to fill one.
struct Wide {
  static constexpr int rows = 64, columns = 128, depth = 16;
  static constexpr int thread_rows = 8, thread_columns = 8;
  static constexpr int blocks_per_sm = 2;
  static constexpr int step_to_store = 14;
  static constexpr bool peels_loop = false;
  static constexpr double speed = 0.95;
};

// For a product that has few columns.
struct Tall : Wide {
  static constexpr int rows = 128, columns = 64;
  static constexpr int step_to_store = 15;
  static constexpr double speed = 0.91;
};

// Costs, for choosing a schedule. The first two are in steps along k.
constexpr int steps_to_start_and_end = 24;  // a block's first loads, and its stores
constexpr int steps_to_add_a_part = 24;     // writing and reading its sums once more
constexpr double launch_cost = 600'000;     // in multiply-adds of one SM

// An end that is cut off a tile is at least k divided by this.
constexpr int shortest_end = 16;

// The room for the sums of tiles that are cut into parts.
constexpr std::size_t scratch_floats = std::size_t{8} << 20;

}  // namespace double_buffered
