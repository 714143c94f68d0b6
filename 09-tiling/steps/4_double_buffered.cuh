// Register tiles as large as the registers allow, and no waiting: the next values are always on
// their way while the present ones are multiplied, from global memory and from shared memory alike.
#pragma once

#include "double_buffered/thread_tile.cuh"

namespace double_buffered {

template <class T>
constexpr int tile_floats = T::rows * T::columns;

template <class T>
__global__ void __launch_bounds__(threads<T>, T::blocks_per_sm)
    multiply_piece(const float* a, const float* b, float* c, int m, int n, int k, Schedule schedule,
                   float* scratch) {
  __shared__ Tiles<T> tiles[2];
  const int block = blockIdx.x;
  const Piece piece = piece_of<T>(schedule, block, k);
  const int overhang = (T::depth - piece.length % T::depth) % T::depth;

  NextTiles<T> next(a, b, m, n, k, piece, overhang);
  next.load(overhang);
  next.store(tiles[0]);
  if (piece.length > T::depth) next.load();
  __syncthreads();
  Operands<T> operands[2];
  operands[0].read(tiles[0], 0);

  Sums<T> sums;
  int present = 0;
  // excerpt: loop
  const auto multiply_tiles = [&](bool load_more) {
#pragma unroll
    for (int step = 0; step < T::depth; ++step) {
      if (step == T::step_to_store) {
        next.store(tiles[present ^ 1]);
        if (load_more) next.load();
      }
      if (step == T::depth - 1) {  // this step's operands are in registers, so change tiles now
        present ^= 1;
        __syncthreads();
      }
      operands[(step + 1) % 2].read(tiles[present], (step + 1) % T::depth);
      sums.add_products(operands[step % 2]);
    }
  };
  // end excerpt
  int left = piece.length;
  if constexpr (T::peels_loop) {
#pragma unroll 1
    for (; left > 2 * T::depth; left -= T::depth) multiply_tiles(true);
#pragma unroll 1
    for (; left > 0; left -= T::depth) multiply_tiles(false);
  } else {
#pragma unroll 1
    for (; left > 0; left -= T::depth) multiply_tiles(left > 2 * T::depth);
  }

  const bool is_whole = block < schedule.whole;
  float* const out = is_whole ? c + place(piece.row, piece.column, n)
                              : scratch + (block - schedule.whole) * tile_floats<T>;
  sums.store(out, is_whole ? n : T::columns, m - piece.row, n - piece.column);
}

// A thread for each element of each tile that was cut. The parts are added in order, and not by
// atomics, so every run gives the same bits.
template <class T>
__global__ void add_parts(const float* scratch, float* c, int m, int n, int k, Schedule schedule) {
  const int tile = blockIdx.y;
  const Piece piece = piece_of<T>(schedule, schedule.whole + tile, k);
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = piece.row + i / T::columns;
  const int column = piece.column + i % T::columns;
  if (row >= m || column >= n) return;
  float sum = 0;
  for (int part = 0; part < schedule.parts; ++part) {
    sum += scratch[(part * schedule.cut + tile) * tile_floats<T> + i];
  }
  c[place(row, column, n)] = sum;
}

template <class T>
void multiply(const float* a, const float* b, float* c, int m, int n, int k,
              const Schedule& schedule, float* scratch) {
  const int blocks = schedule.whole + schedule.cut * schedule.parts;
  const int block_size = threads<T>;
  multiply_piece<T><<<blocks, block_size>>>(a, b, c, m, n, k, schedule, scratch);
  CUDA_CHECK(cudaGetLastError());
  if (schedule.cut == 0) return;
  add_parts<T><<<dim3(tile_floats<T> / 512, schedule.cut), 512>>>(scratch, c, m, n, k, schedule);
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace double_buffered

// `scratch` has room for double_buffered::scratch_floats floats.
inline void multiply_double_buffered(const float* a, const float* b, float* c, int m, int n, int k,
                                     float* scratch) {
  using namespace double_buffered;
  const int sms = lab::device_attribute(cudaDevAttrMultiProcessorCount);
  const Schedule large = best_schedule<Large>(m, n, k, sms);
  const Schedule wide = best_schedule<Wide>(m, n, k, sms);
  const Schedule tall = best_schedule<Tall>(m, n, k, sms);
  if (large.cost <= std::min(wide.cost, tall.cost)) {
    multiply<Large>(a, b, c, m, n, k, large, scratch);
  } else if (wide.cost <= tall.cost) {
    multiply<Wide>(a, b, c, m, n, k, wide, scratch);
  } else {
    multiply<Tall>(a, b, c, m, n, k, tall, scratch);
  }
}
