// Every size and threshold of `mma`.
#pragma once

namespace with_mma {

// A tiling says what a block computes (rows x columns of c), how far along k one pair of tiles
// reaches (depth), what each warp computes, and how many pairs shared memory holds (stages). These
// take 96 KiB, and the cards that have least allow a block 99.
struct Large {
  static constexpr int rows = 128, columns = 128, depth = 64;
  static constexpr int warp_rows = 64, warp_columns = 64;
  static constexpr int stages = 3;
};

// For a product that has fewer large tiles than the device has SMs.
struct Small {
  static constexpr int rows = 128, columns = 64, depth = 64;
  static constexpr int warp_rows = 64, warp_columns = 32;
  static constexpr int stages = 4;
};

}  // namespace with_mma
