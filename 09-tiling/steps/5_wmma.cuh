// Tensor cores, through CUDA's own interface to them. The tiling is that of `register-tiles`, with
// a warp in place of a thread, and a fragment of 16 x 16 values in place of one value.
#pragma once

#include <mma.h>

#include "parts/half_matrix.cuh"

namespace with_wmma {

namespace wmma = nvcuda::wmma;

constexpr int side = 16;     // of a fragment
constexpr int span = 128;    // a block has span x span elements of c
constexpr int depth = 32;    // of its tiles, along k
constexpr int per_warp = 4;  // a warp has per_warp x per_warp fragments of c
constexpr int warps_across = span / (side * per_warp);
constexpr int threads = 32 * warps_across * warps_across;

// excerpt: fragments
using FromA = wmma::fragment<wmma::matrix_a, side, side, side, __half, wmma::row_major>;
using FromB = wmma::fragment<wmma::matrix_b, side, side, side, __half, wmma::row_major>;
using Sum = wmma::fragment<wmma::accumulator, side, side, side, float>;
// end excerpt

// The whole block copies a tile. Each of its rows ends with a chunk of padding.
template <int rows, int pitch>
__device__ void copy_tile(__half (&tile)[rows][pitch], HalfMatrix matrix, int row, int column) {
  constexpr int across = pitch / chunk - 1;
#pragma unroll
  for (int first = 0; first < rows; first += threads / across) {
    const int y = first + threadIdx.x / across;
    const int x = threadIdx.x % across * chunk;
    int4 values = {};
    if (matrix.has(row + y, column + x)) {
      values = __ldg(reinterpret_cast<const int4*>(matrix.at(row + y, column + x)));
    }
    *reinterpret_cast<int4*>(&tile[y][x]) = values;
  }
}

// A fragment can only be stored whole, and it may overhang c. So it goes through shared memory.
__device__ inline void store(const Sum& sum, float* c, int m, int n, int row, int column) {
  __shared__ __align__(32) float staged[threads / 32][side * side];
  float* const mine = staged[threadIdx.x / 32];
  wmma::store_matrix_sync(mine, sum, side, wmma::mem_row_major);
  __syncwarp();
  for (int i = threadIdx.x % 32; i < side * side; i += 32) {
    const int y = row + i / side;
    const int x = column + i % side;
    if (y < m && x < n) c[place(y, x, n)] = mine[i];
  }
  __syncwarp();
}

__global__ void __launch_bounds__(threads) multiply(HalfMatrix a, HalfMatrix b, float* c, int n) {
  __shared__ __align__(32) __half a_tile[span][depth + chunk];
  __shared__ __align__(32) __half b_tile[depth][span + chunk];
  const int row = blockIdx.y * span;
  const int column = blockIdx.x * span;
  const int warp = threadIdx.x / 32;
  const int y = warp / warps_across * per_warp * side;  // of the warp's part of the tile
  const int x = warp % warps_across * per_warp * side;

  Sum sums[per_warp][per_warp];
  for (auto& sums_of_row : sums) {
    for (Sum& sum : sums_of_row) wmma::fill_fragment(sum, 0);
  }
  // excerpt: loop
  for (int first = 0; first < b.rows; first += depth) {
    copy_tile(a_tile, a, row, first);
    copy_tile(b_tile, b, first, column);
    __syncthreads();
    for (int i = 0; i < depth; i += side) {
      FromA from_a[per_warp];
      FromB from_b[per_warp];
      for (int r = 0; r < per_warp; ++r) {
        wmma::load_matrix_sync(from_a[r], &a_tile[y + r * side][i], depth + chunk);
        wmma::load_matrix_sync(from_b[r], &b_tile[i][x + r * side], span + chunk);
      }
      for (int r = 0; r < per_warp; ++r) {
        for (int s = 0; s < per_warp; ++s) {
          wmma::mma_sync(sums[r][s], from_a[r], from_b[s], sums[r][s]);
        }
      }
    }
    __syncthreads();
  }
  // end excerpt

#pragma unroll
  for (int r = 0; r < per_warp; ++r) {
#pragma unroll
    for (int s = 0; s < per_warp; ++s) {
      store(sums[r][s], c, a.rows, n, row + y + r * side, column + x + s * side);
    }
  }
}

}  // namespace with_wmma

// `scratch` has room for half_scratch_size(m, n, k) halves.
inline void multiply_wmma(const __half* a, const __half* b, float* c, int m, int n, int k,
                          __half* scratch) {
  using namespace with_wmma;
  const HalfInputs inputs = in_chunks(a, b, m, n, k, scratch);
  const dim3 grid(lab::ceil_div(n, span), lab::ceil_div(m, span));
  multiply<<<grid, threads>>>(inputs.a, inputs.b, c, n);
  CUDA_CHECK(cudaGetLastError());
}
