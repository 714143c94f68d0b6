// A sort for one block. Each warp sorts its share in registers, and then the block merges those
// runs in pairs, in shared memory.
#pragma once

#include "settings.hpp"
#include "warp_sort.cuh"

// To be declared __shared__, by a block of `threads` threads.
template <class Key, unsigned threads, unsigned per_thread>
class BlockSort {
 public:
  static constexpr unsigned block_size = threads;
  static constexpr unsigned capacity = threads * per_thread;

  // One thread's keys. The first warps take all that they can, so the last may have none.
  struct Hand {
    Key keys[per_thread];  // the real ones first, and then largest_key
    int count;             // of real keys, if that is from 0 to per_thread
  };

  // Deals out key_at(0) ... key_at(count - 1), with neighbouring keys for neighbouring lanes.
  template <class KeyAt>
  __device__ static Hand deal(unsigned count, KeyAt key_at) {
    const std::size_t first = threadIdx.x / lanes * lanes * per_thread + threadIdx.x % lanes;
    const int left = static_cast<int>(count - first);
    Hand hand{{}, (left + int{lanes} - 1) / int{lanes}};
    if (!warp_has_keys(count)) return hand;
#pragma unroll
    for (int k = 0; k < int{per_thread}; ++k) {
      hand.keys[k] = k * int{lanes} < left ? key_at(first + k * lanes) : largest_key<Key>;
    }
    return hand;
  }

  __device__ static Hand deal(const Key* keys, unsigned count) {
    return deal(count, [keys](std::size_t i) { return keys[i]; });
  }

  __device__ static bool warp_has_keys(unsigned count) {
    return threadIdx.x / warp_size * warp_size * per_thread < count;
  }

  // Sorts the `count` keys that were dealt, which can then be read with []. The whole block must
  // call it, and pass a barrier between reading one result and starting the next sort.
  __device__ void sort(Hand hand, unsigned count) {
    const unsigned first = threadIdx.x * per_thread;
    auto& mine = hand.keys;
    if (warp_has_keys(count)) {
      warp_sort<lanes>(mine);
      store(first, mine);
    }
    __syncthreads();

    for (unsigned run = lanes * per_thread; run < count; run *= 2) {
      const unsigned begin = first & ~(2 * run - 1);
      const bool merges = first < count && begin + run < count;
      if (merges) merge(begin, begin + run, min(begin + 2 * run, count), first, mine);
      __syncthreads();
      if (merges) store(first, mine);
      __syncthreads();
    }
  }

  __device__ void copy_to(Key* out, unsigned count) {
    const Key* const from = &(*this)[threadIdx.x];
    Key* const to = out + threadIdx.x;
    const int left = static_cast<int>(count - threadIdx.x);
#pragma unroll
    for (int i = 0; i < int{capacity}; i += threads) {
      if (i >= left) break;
      to[i] = from[i + i / keys_per_row];
    }
  }

  // excerpt: padding
  // One unused key after each row of the 32 banks. Without it, threads that each store
  // `per_thread` neighbouring keys would all start in the same few banks.
  __device__ Key& operator[](unsigned i) { return keys_[i + i / keys_per_row]; }
  // end excerpt

 private:
  static constexpr unsigned lanes = multi_pivot::network_lanes<Key>;
  static constexpr unsigned keys_per_row = 128 / sizeof(Key);

  __device__ void store(unsigned first, const Key (&mine)[per_thread]) {
    Key* place = &(*this)[first];
#pragma unroll
    for (unsigned k = 0; k < per_thread; ++k) place[k + k / keys_per_row] = mine[k];
  }

  // Takes the outputs from `first` on of the merge of [begin, middle) with [middle, end). A binary
  // search finds how many of the outputs before `first` come from the left, so every thread can
  // start in the middle of the merge. It may load the key at `end`, but never uses it.
  __device__ void merge(unsigned begin, unsigned middle, unsigned end, unsigned first,
                        Key (&out)[per_thread]) {
    BlockSort& keys = *this;
    unsigned left = first > end - middle + begin ? first - (end - middle) : begin;
    for (unsigned limit = min(first, middle); left < limit;) {
      const unsigned guess = (left + limit) / 2;
      if (keys[guess] <= keys[middle + first - guess - 1]) {
        left = guess + 1;
      } else {
        limit = guess;
      }
    }
    unsigned right = middle + first - left;
    Key next_left = keys[left];
    Key next_right = keys[right];
#pragma unroll
    for (Key& key : out) {
      const bool from_left = right >= end || (left < middle && next_left <= next_right);
      key = from_left ? next_left : next_right;
      const Key following = keys[from_left ? ++left : ++right];
      next_left = from_left ? following : next_left;
      next_right = from_left ? next_right : following;
    }
  }

  Key keys_[capacity + capacity / keys_per_row + 1];
};
