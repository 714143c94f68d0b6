// The tensor cores' steps read their matrices in chunks of 16 bytes, which is 8 halves. A chunk
// must be aligned, so a matrix whose rows are not whole chunks is first copied to one whose rows
// are.
#pragma once

#include <cuda_fp16.h>

#include "../../../common/grid.hpp"
#include "../../../common/thread.cuh"
#include "matrix.cuh"

constexpr int chunk = 8;

struct HalfMatrix {
  const __half* values;
  int rows;
  int pitch;  // from one row to the next: whole chunks, with zeros after the row's own values

  // Whether the chunk that starts there is inside the matrix.
  [[nodiscard]] __device__ bool has(int row, int column) const {
    return row < rows && column < pitch;
  }
  [[nodiscard]] __device__ const __half* at(int row, int column) const {
    return values + place(row, column, pitch);
  }
};

inline int pitch_for(int columns) { return lab::ceil_div(columns, chunk) * chunk; }

// The halves of scratch memory that a matrix needs for its copy.
inline std::size_t padded_size(int rows, int columns) {
  return columns % chunk == 0 ? 0 : place(rows, 0, pitch_for(columns));
}

// A thread for each chunk of the copy.
__global__ void pad_rows(const __half* from, __half* to, int rows, int columns, int pitch) {
  const std::size_t first = lab::thread_index() * chunk;
  const std::size_t row = first / pitch;
  const int column = first % pitch;
  if (row >= rows) return;
  alignas(16) __half values[chunk];
  for (int i = 0; i < chunk; ++i) {
    values[i] = column + i < columns ? from[row * columns + column + i] : __half{0.0f};
  }
  *reinterpret_cast<int4*>(to + first) = *reinterpret_cast<const int4*>(values);
}

inline HalfMatrix in_chunks(const __half* values, int rows, int columns, __half* scratch) {
  const int pitch = pitch_for(columns);
  if (pitch == columns) return {values, rows, pitch};
  const unsigned blocks = lab::ceil_div(padded_size(rows, columns) / chunk, 256);
  pad_rows<<<blocks, 256>>>(values, scratch, rows, columns, pitch);
  CUDA_CHECK(cudaGetLastError());
  return {scratch, rows, pitch};
}

// The halves of scratch memory that either step needs.
inline std::size_t half_scratch_size(int m, int n, int k) {
  return padded_size(m, k) + padded_size(k, n);
}

struct HalfInputs {
  HalfMatrix a;
  HalfMatrix b;
};

// All three pointers are aligned to 16 bytes, as cudaMalloc's memory is.
inline HalfInputs in_chunks(const __half* a, const __half* b, int m, int n, int k,
                            __half* scratch) {
  return {in_chunks(a, m, k, scratch), in_chunks(b, k, n, scratch + padded_size(m, k))};
}
