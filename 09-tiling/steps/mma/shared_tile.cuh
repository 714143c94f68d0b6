// A tile of halves in shared memory, laid out so that neither copies nor ldmatrix meet bank
// conflicts.
#pragma once

#include "../parts/half_matrix.cuh"
#include "instructions.cuh"

namespace with_mma {

template <int rows, int columns>
struct SharedTile {
  static constexpr int bytes = rows * columns * sizeof(__half);
  static constexpr int across = columns / chunk;

  // excerpt: swizzle
  // The place of chunk x of row y, in bytes. The banks are 8 chunks wide, and ldmatrix reads the
  // same chunk of 8 rows at once. The exclusive or sends those to 8 different places in the banks.
  __device__ static unsigned offset(unsigned y, unsigned x) {
    const unsigned key = across >= 8 ? y % 8 : y * across / 8 % across;
    return (y * across + (x ^ key)) * 16;
  }
  // end excerpt

  // The address that this lane gives ldmatrix, for the fragment that starts at this row and column.
  __device__ static unsigned for_fragment(unsigned tile, unsigned row, unsigned column) {
    const unsigned lane = threadIdx.x % 32;
    return tile + row * across * 16 + offset(lane % 16, column / chunk + lane / 16);
  }

  // The block starts to copy the tile at this row and column of the matrix: part `part` of `parts`.
  template <int threads>
  __device__ static void copy(unsigned tile, HalfMatrix matrix, int row, int column, int part,
                              int parts) {
    constexpr int height = threads / across;
    static_assert(threads % across == 0 && rows % height == 0, "the threads must share it evenly");
    const int x = threadIdx.x % across;
    const int y = threadIdx.x / across;
    const __half* const from = matrix.at(row + y, column + x * chunk);
#pragma unroll
    for (int down = part * height; down < rows; down += parts * height) {
      start_copy(tile + offset(y + down, x), from + down * matrix.pitch,
                 matrix.has(row + y + down, column + x * chunk));
    }
  }
};

}  // namespace with_mma
