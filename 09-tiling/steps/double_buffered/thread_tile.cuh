// What one thread does with the tiles in shared memory.
#pragma once

#include "tiles.cuh"

namespace double_buffered {

// A thread's place in the block's rectangle. Threads go down two rows before they go across. Each
// pair of lanes then reads the same values of b, and shared memory serves a warp in fewer passes.
template <class T>
__device__ int thread_x() {
  return threadIdx.x / 2 % threads_across<T>;
}

template <class T>
__device__ int thread_y() {
  return threadIdx.x / (2 * threads_across<T>)*2 + threadIdx.x % 2;
}

// What a thread needs for one step along k: some of a column of a, and some of a row of b.
template <class T>
struct Operands {
  Four a[T::thread_rows / 4];
  Four b[T::thread_columns / 4];

  __device__ void read(const Tiles<T>& tiles, int step) {
    for (int g = 0; g < T::thread_rows / 4; ++g) {
      a[g] = tiles.a[step][thread_y<T>() + g * threads_down<T>];
    }
    for (int g = 0; g < T::thread_columns / 4; ++g) {
      b[g] = tiles.b[step][thread_x<T>() + g * threads_across<T>];
    }
  }
};

template <class T>
struct Sums {
  float values[T::thread_rows][T::thread_columns] = {};

  // Every other row runs backwards, so each multiply-add shares an operand with the one before it.
  // The SM keeps that operand at hand, and cannot read three new registers in one cycle.
  __device__ void add_products(const Operands<T>& operands) {
#pragma unroll
    for (int r = 0; r < T::thread_rows; ++r) {
#pragma unroll
      for (int i = 0; i < T::thread_columns; ++i) {
        const int s = r % 2 == 0 ? i : T::thread_columns - 1 - i;
        values[r][s] += operands.a[r / 4].values[r % 4] * operands.b[s / 4].values[s % 4];
      }
    }
  }

  // `out` is the tile's first element, and its rows are `pitch` floats apart. Only the tile's first
  // `rows` x `columns` are stored.
  __device__ void store(float* out, int pitch, int rows, int columns) const {
#pragma unroll
    for (int r = 0; r < T::thread_rows; ++r) {
      const int row = 4 * (thread_y<T>() + r / 4 * threads_down<T>)+r % 4;
      float* const first = out + place(row, thread_x<T>(), pitch);
#pragma unroll
      for (int s = 0; s < T::thread_columns; ++s) {
        const int offset = s / 4 * threads_across<T> + s % 4 * Tiles<T>::quarter;
        if (row < rows && thread_x<T>() + offset < columns) first[offset] = values[r][s];
      }
    }
  }
};

}  // namespace double_buffered
