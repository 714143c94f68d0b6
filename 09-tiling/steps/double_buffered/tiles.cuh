// A pair of tiles on its way from global memory into shared memory. `T` is a tiling of
// settings.hpp.
#pragma once

#include "../parts/matrix.cuh"
#include "schedule.hpp"

namespace double_buffered {

// One block's work: the tile of c that starts at this row and column, over this part of k.
struct Piece {
  int row;
  int column;
  int first;
  int length;
};

template <class T>
__device__ Piece piece_of(const Schedule& schedule, int block, int k) {
  int tile = block;
  int first = 0;
  int length = k;
  if (block >= schedule.whole) {
    tile = schedule.whole + (block - schedule.whole) % schedule.cut;
    first = (block - schedule.whole) / schedule.cut * schedule.part_length;
    length = min(schedule.part_length, k - first);
  }
  return {tile / schedule.tiles_across * T::rows, tile % schedule.tiles_across * T::columns, first,
          length};
}

// The block's threads stand in a rectangle, as in `register-tiles`.
template <class T>
constexpr int threads_across = T::columns / T::thread_columns;
template <class T>
constexpr int threads_down = T::rows / T::thread_rows;
template <class T>
constexpr int threads = threads_across<T> * threads_down<T>;

struct alignas(16) Four {  // like a float4, one instruction reads or writes it
  float values[4];
};

// Both tiles have the step along k as their first index, so a thread finds four of the values that
// it needs for one step side by side.
template <class T>
struct Tiles {
  static constexpr int quarter = T::columns / 4;
  Four a[T::depth][T::rows / 4 + 1];  // [i][q] holds rows 4q to 4q + 3; the + 1 is padding
  Four b[T::depth][quarter];          // [i][q] holds columns q, q + quarter, and so on
};

// A thread's share of the next tiles, which waits in registers while the present ones are in use.
// It reads global memory a float at a time, so a row may have any length and start anywhere.
//
// Overhang at the bottom and the right needs no zeros, since it only reaches sums that are never
// stored. Overhang along k does. It is put before the first tiles, not after the last, so that the
// main loop need not test for it.
template <class T>
class NextTiles {
 public:
  // `overhang` is how far before the piece the first tiles start.
  __device__ NextTiles(const float* a, const float* b, int m, int n, int k, Piece piece,
                       int overhang)
      : n_(n), columns_left_(n - piece.column - b_four()) {
    const int first = piece.first - overhang;
    for (int g = 0; g < a_groups; ++g) {
      for (int r = 0; r < 4; ++r) {
        a_[g][r] = a + place(min(piece.row + 4 * a_four(g) + r, m - 1), first + a_step(0), k);
      }
    }
    for (int p = 0; p < b_passes; ++p) {
      b_[p] = b + place(first + b_step(p), piece.column + b_four(), n);
    }
  }

  // Starts the loads, but for those of the first `skipped` steps, and moves on along k.
  __device__ void load(unsigned skipped = 0) {
    for (int g = 0; g < a_groups; ++g) {
      for (int r = 0; r < 4; ++r) {
        for (int p = 0; p < a_passes; ++p) {
          if (a_step(p) >= skipped) from_a_[g][p].values[r] = (a_[g][r] + done_)[p * a_width];
        }
      }
    }
    for (int p = 0; p < b_passes; ++p) {
      for (int s = 0; s < 4; ++s) {
        if (b_step(p) >= skipped && s * quarter < columns_left_) {
          from_b_[p].values[s] = b_[p][s * quarter];
        }
      }
      b_[p] += place(T::depth, 0, n_);
    }
    done_ += T::depth;
  }

  // This is where the thread waits for its loads.
  __device__ void store(Tiles<T>& tiles) const {
    for (int g = 0; g < a_groups; ++g) {
      for (int p = 0; p < a_passes; ++p) tiles.a[a_step(p)][a_four(g)] = from_a_[g][p];
    }
    for (int p = 0; p < b_passes; ++p) tiles.b[b_step(p)][b_four()] = from_b_[p];
  }

 private:
  // In a, 8 neighbouring threads read 8 neighbouring steps, which fill a sector.
  static constexpr int a_width = 8;
  static constexpr int a_height = threads<T> / a_width;
  static constexpr int a_groups = T::rows / 4 / a_height;
  static constexpr int a_passes = T::depth / a_width;
  __device__ static unsigned a_step(int pass) { return threadIdx.x % a_width + pass * a_width; }
  __device__ static int a_four(int group) { return threadIdx.x / a_width + group * a_height; }

  // In b, neighbouring threads read neighbouring columns.
  static constexpr int quarter = Tiles<T>::quarter;
  static constexpr int b_height = threads<T> / quarter;
  static constexpr int b_passes = T::depth / b_height;
  __device__ static unsigned b_step(int pass) { return threadIdx.x / quarter + pass * b_height; }
  __device__ static int b_four() { return threadIdx.x % quarter; }

  static_assert(a_groups * a_passes * threads<T> * 4 == T::rows * T::depth &&
                    b_passes * threads<T> * 4 == T::columns * T::depth,
                "the threads must share each tile evenly");

  const float* a_[a_groups][4];
  const float* b_[b_passes];
  unsigned done_ = 0;  // steps; one count is cheaper to advance than all the pointers into a
  int n_;
  int columns_left_;
  Four from_a_[a_groups][a_passes] = {};
  Four from_b_[b_passes] = {};
};

}  // namespace double_buffered
