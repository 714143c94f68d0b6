// Tensor cores, with their own instructions. Several pairs of tiles are on their way to shared
// memory at any time, by copies that need neither registers nor the thread's attention.
#pragma once

#include "mma/settings.hpp"
#include "mma/shared_tile.cuh"

namespace with_mma {

template <class T>
using TileOfA = SharedTile<T::rows, T::depth>;
template <class T>
using TileOfB = SharedTile<T::depth, T::columns>;
template <class T>
constexpr int stage_bytes = TileOfA<T>::bytes + TileOfB<T>::bytes;
template <class T>
constexpr int warps_across = T::columns / T::warp_columns;
template <class T>
constexpr int threads = 32 * warps_across<T> * (T::rows / T::warp_rows);

// Where this warp's part of the block's tile starts.
template <class T>
__device__ int warp_y() {
  return threadIdx.x / 32 / warps_across<T> * T::warp_rows;
}

template <class T>
__device__ int warp_x() {
  return threadIdx.x / 32 % warps_across<T> * T::warp_columns;
}

// What a warp needs for one step of 16 along k.
template <class T>
struct Operands {
  Fragment a[T::warp_rows / 16];
  Fragment b[T::warp_columns / 16];

  __device__ void read(unsigned stage, int step) {
    const unsigned b_tile = stage + TileOfA<T>::bytes;
    for (int r = 0; r < T::warp_rows / 16; ++r) {
      a[r] = load_a(TileOfA<T>::for_fragment(stage, warp_y<T>() + 16 * r, 16 * step));
    }
    for (int s = 0; s < T::warp_columns / 16; ++s) {
      b[s] = load_b(TileOfB<T>::for_fragment(b_tile, 16 * step, warp_x<T>() + 16 * s));
    }
  }
};

template <class T>
struct Sums {
  float values[T::warp_rows / 16][T::warp_columns / 8][4] = {};

  __device__ void add_products(const Operands<T>& operands) {
#pragma unroll
    for (int r = 0; r < T::warp_rows / 16; ++r) {
#pragma unroll
      for (int s = 0; s < T::warp_columns / 8; ++s) {
        multiply_add(values[r][s], operands.a[r], operands.b[s / 2], s % 2);
      }
    }
  }

  // `row` and `column` are where the block's tile starts.
  __device__ void store(float* c, int m, int n, int row, int column) const {
    row += warp_y<T>() + threadIdx.x % 32 / 4;
    column += warp_x<T>() + threadIdx.x % 4 * 2;
#pragma unroll
    for (int r = 0; r < T::warp_rows / 8; ++r) {
#pragma unroll
      for (int s = 0; s < T::warp_columns / 8; ++s) {
        if (row + 8 * r >= m || column + 8 * s >= n) continue;
        const float* const pair = &values[r / 2][s][r % 2 * 2];
        float* const out = c + place(row + 8 * r, column, n) + 8 * s;
        if (n % 2 == 0) {  // then every pair is aligned
          *reinterpret_cast<float2*>(out) = {pair[0], pair[1]};
        } else {
          out[0] = pair[0];
          if (column + 8 * s + 1 < n) out[1] = pair[1];
        }
      }
    }
  }
};

template <class T>
__global__ void __launch_bounds__(threads<T>)
    multiply(HalfMatrix a, HalfMatrix b, float* c, int n) {
#if __CUDA_ARCH__ >= 800
  extern __shared__ __align__(128) char stages[];
  const auto stage = [](int number) { return shared_address(stages) + number * stage_bytes<T>; };
  const int row = blockIdx.y * T::rows;
  const int column = blockIdx.x * T::columns;
  // Tiles past the end of k come out as zeros, so the last turns of the loop need no special care.
  const auto copy = [&](int number, int first, int part, int parts) {
    TileOfA<T>::template copy<threads<T>>(stage(number), a, row, first, part, parts);
    TileOfB<T>::template copy<threads<T>>(stage(number) + TileOfA<T>::bytes, b, first, column, part,
                                          parts);
  };

  for (int number = 0; number < T::stages - 1; ++number) {
    copy(number, number * T::depth, 0, 1);
    close_group();
  }
  wait_for_groups<T::stages - 2>();
  __syncthreads();
  Operands<T> operands[2];
  operands[0].read(stage(0), 0);

  constexpr int steps = T::depth / 16;
  Sums<T> sums;
  int present = 0;
  int spent = T::stages - 1;  // the stage that the block has finished with
  // excerpt: loop
  for (int first = 0; first < b.rows; first += T::depth) {
#pragma unroll
    for (int step = 0; step < steps; ++step) {
      copy(spent, first + (T::stages - 1) * T::depth, step, steps);
      if (step == steps - 1) {
        close_group();
        wait_for_groups<T::stages - 2>();  // this thread's share of the next tiles has arrived
        __syncthreads();                   // and so has every other thread's
        spent = present;
        present = (present + 1) % T::stages;
      }
      operands[(step + 1) % 2].read(stage(present), (step + 1) % steps);
      sums.add_products(operands[step % 2]);
    }
  }
  // end excerpt
  wait_for_groups<0>();
  sums.store(c, a.rows, n, row, column);
#endif
}

template <class T>
void launch(HalfMatrix a, HalfMatrix b, float* c, int n) {
  // excerpt: launch
  constexpr int shared_bytes = T::stages * stage_bytes<T>;
  CUDA_CHECK(
      cudaFuncSetAttribute(multiply<T>, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes));
  const dim3 grid(lab::ceil_div(n, T::columns), lab::ceil_div(a.rows, T::rows));
  multiply<T><<<grid, threads<T>, shared_bytes>>>(a, b, c, n);
  // end excerpt
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace with_mma

// False on an older card, and also on a newer one if the program was compiled for an older.
inline bool can_use_mma() {
  cudaFuncAttributes kernel{};
  CUDA_CHECK(cudaFuncGetAttributes(&kernel, with_mma::multiply<with_mma::Large>));
  return kernel.ptxVersion >= 80;
}

// `scratch` has room for half_scratch_size(m, n, k) halves.
inline void multiply_mma(const __half* a, const __half* b, float* c, int m, int n, int k,
                         __half* scratch) {
  using namespace with_mma;
  if (!can_use_mma()) throw std::runtime_error("mma needs compute capability 8.0");
  const HalfInputs inputs = in_chunks(a, b, m, n, k, scratch);
  const std::size_t large_tiles = lab::ceil_div(m, Large::rows) * lab::ceil_div(n, Large::columns);
  const std::size_t sms = lab::device_attribute(cudaDevAttrMultiProcessorCount);
  if (large_tiles >= sms) {
    launch<Large>(inputs.a, inputs.b, c, n);
  } else {
    launch<Small>(inputs.a, inputs.b, c, n);
  }
}
