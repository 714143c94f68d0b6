#include "common/grid.hpp"

constexpr int side = 16;
constexpr int per_thread = 4;
constexpr int span = side * per_thread;

// A thread reads 4 values of each tile into registers, and makes 16 multiply-adds with them.
__global__ void row_products_kernel(const float* a, const float* b, float* c, int rows, int columns,
                                    int depth) {
  __shared__ float a_tile[span][side + 1];
  __shared__ float b_tile[span][side + 1];  // padded, since a warp reads it down a column
  const int x = threadIdx.x;
  const int y = threadIdx.y;
  const int left = blockIdx.x * span;
  const int top = blockIdx.y * span;
  float sums[per_thread][per_thread] = {};
  for (int first = 0; first < depth; first += side) {
    const int k = first + x;
    for (int r = y; r < span; r += side) {
      a_tile[r][x] = top + r < rows && k < depth ? a[(top + r) * depth + k] : 0;
      b_tile[r][x] = left + r < columns && k < depth ? b[(left + r) * depth + k] : 0;
    }
    __syncthreads();  // filled before any thread reads them
    for (int i = 0; i < side; ++i) {
      float from_a[per_thread];
      float from_b[per_thread];
      for (int r = 0; r < per_thread; ++r) from_a[r] = a_tile[y + r * side][i];
      for (int s = 0; s < per_thread; ++s) from_b[s] = b_tile[x + s * side][i];
      for (int r = 0; r < per_thread; ++r) {
        for (int s = 0; s < per_thread; ++s) sums[r][s] += from_a[r] * from_b[s];
      }
    }
    __syncthreads();  // read before any thread refills them
  }
  for (int r = 0; r < per_thread; ++r) {
    for (int s = 0; s < per_thread; ++s) {
      const int row = top + y + r * side;
      const int column = left + x + s * side;
      if (row < rows && column < columns) c[row * columns + column] = sums[r][s];
    }
  }
}

void row_products(const float* a, const float* b, float* c, int rows, int columns, int depth) {
  const dim3 grid(lab::ceil_div(columns, span), lab::ceil_div(rows, span));
  row_products_kernel<<<grid, dim3(side, side)>>>(a, b, c, rows, columns, depth);
  CUDA_CHECK(cudaGetLastError());
}
