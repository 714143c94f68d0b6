// Finding an element of a matrix that is stored row after row.
#pragma once

#include <cstddef>

// excerpt: place
// A matrix may have more elements than an int can count, so widen before multiplying.
__host__ __device__ inline std::size_t place(int row, int column, int columns) {
  return static_cast<std::size_t>(row) * columns + column;
}
// end excerpt

// excerpt: or-zero
// A tile may overhang its matrix. Zeros there add nothing to any sum.
__device__ inline float element_or_zero(const float* matrix, int rows, int columns, int row,
                                        int column) {
  return row < rows && column < columns ? matrix[place(row, column, columns)] : 0;
}
// end excerpt
