#include <mma.h>

#include "../measure.cuh"

namespace {

using namespace nvcuda::wmma;
using Left = fragment<matrix_a, 16, 16, 16, half, row_major>;
using Right = fragment<matrix_b, 16, 16, 16, half, row_major>;
using Sums = fragment<accumulator, 16, 16, 16, float>;

__global__ void from_global(const half* a, const half* b, float* c, int n) {
  const int row = (blockIdx.y * blockDim.y + threadIdx.y) * 16, column = thread_index() / 32 * 16;
  Left left;
  Right right;
  Sums sums;
  fill_fragment(sums, 0);
  for (int k = 0; k < n; k += 16) {
    load_matrix_sync(left, a + row * n + k, n);
    load_matrix_sync(right, b + k * n + column, n);
    mma_sync(sums, left, right, sums);
  }
  store_matrix_sync(c + row * n + column, sums, n, mem_row_major);
}

// Four warps share tiles of 64 by 64, and each has 32 by 32 results.
template <int padding>
__global__ void from_shared(const half* a, const half* b, float* c, int n) {
  constexpr int pitch = 64 + padding;
  __shared__ __align__(32) half left_tile[64][pitch], right_tile[64][pitch];
  const int top = threadIdx.x / 64 * 32, start = threadIdx.x / 32 % 2 * 32;
  Sums sums[4];
  for (Sums& each : sums) fill_fragment(each, 0);
  for (int first = 0; first < n; first += 64) {
    for (int i = threadIdx.x; i < 512; i += 128) {
      const int y = i / 8, x = i % 8 * 8;
      *reinterpret_cast<int4*>(&left_tile[y][x]) =
          *reinterpret_cast<const int4*>(&a[(blockIdx.y * 64 + y) * n + first + x]);
      *reinterpret_cast<int4*>(&right_tile[y][x]) =
          *reinterpret_cast<const int4*>(&b[(first + y) * n + blockIdx.x * 64 + x]);
    }
    __syncthreads();
    for (int k = 0; k < 64; k += 16) {
      Left left[2];
      Right right[2];
      for (int i = 0; i < 2; ++i) {
        load_matrix_sync(left[i], &left_tile[top + 16 * i][k], pitch);
        load_matrix_sync(right[i], &right_tile[k][start + 16 * i], pitch);
      }
      for (int i = 0; i < 4; ++i) mma_sync(sums[i], left[i / 2], right[i % 2], sums[i]);
    }
    __syncthreads();
  }
  for (int i = 0; i < 4; ++i) {
    store_matrix_sync(
        c + (blockIdx.y * 64 + top + i / 2 * 16) * n + blockIdx.x * 64 + start + i % 2 * 16,
        sums[i], n, mem_row_major);
  }
}

}  // namespace

FAMILY(tensor_cores) {
  for (const int n : {384, 1024}) {
    const auto a = fractions<half>(n * n), b = fractions<half>(n * n);
    const Array<float> c(n * n);
    const std::string problem = named("halves", n);
    const dim3 grid(n / 64, n / 64);
    measure(problem, "from-global", [&] { from_global<<<grid, dim3(128, 4)>>>(a, b, c, n); });
    measure(problem, "from-shared", [&] { from_shared<0><<<grid, 128>>>(a, b, c, n); });
    measure(problem, "padded", [&] { from_shared<8><<<grid, 128>>>(a, b, c, n); });
  }
}
