// The steps and baselines behind one signature, so that the benchmark can treat them alike.
#pragma once

#include <algorithm>
#include <cstddef>

#include "common/grid.hpp"

constexpr unsigned max_threads = 1024;
constexpr unsigned max_blocks = 4096;
constexpr std::size_t scratch_bytes = std::size_t{max_blocks} * max_threads * sizeof(float);

// All the pointers are as cudaMalloc gave them.
struct Job {
  const float* x;
  std::size_t n;
  float* sum;
  float* scratch;                    // scratch_bytes, holding anything
  unsigned long long* partial_sums;  // for `single-pass`: block_limit of them, all 0 between runs
  unsigned threads;                  // in a block: a multiple of 32
  bool threads_were_chosen;          // by the user
  unsigned block_limit;

  // For a grid-stride loop.
  [[nodiscard]] unsigned blocks() const {
    return std::min(lab::blocks_for(n, threads), block_limit);
  }
};

void run_atomic(const Job& job);
void run_two_level(const Job& job);
void run_shared_tree(const Job& job);
void run_shuffle(const Job& job);
void run_single_pass(const Job& job);
// The most float additions that a value passes through before its block's sum, in `single-pass`.
std::size_t single_pass_thread_depth(const Job& job);
void run_exact(const Job& job);
void run_cub(const Job& job);
void run_cub_reproducible(const Job& job);
const char* why_no_cub_reproducible();  // empty if this build has it

// On host memory.
float sum_on_cpu(const float* x, std::size_t n);
