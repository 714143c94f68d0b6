// The steps and baselines behind one signature, so that the benchmark can treat them alike.
#pragma once

#include <cuda_fp16.h>

#include <cstddef>

// The grid of `per-element` would be too high for many more rows than this.
constexpr int longest_side = 1'000'000;

struct Shape {
  int m;
  int n;
  int k;
};

// c = a * b. The two kinds of input hold the same values. All the pointers are from cudaMalloc.
struct Job {
  Shape shape;
  const float* a;
  const float* b;
  const __half* half_a;
  const __half* half_b;
  float* c;
  void* scratch;  // scratch_bytes(shape), holding anything
};

std::size_t scratch_bytes(Shape shape);

void run_per_element(const Job& job);
void run_shared_tiles(const Job& job);
void run_register_tiles(const Job& job);
void run_double_buffered(const Job& job);
void run_wmma(const Job& job);
void run_mma(const Job& job);
bool mma_can_run();
void run_cublas(const Job& job);
void run_cublas_half(const Job& job);

// With settings that are not chosen from the shape, so that tests can reach every path at small
// sizes, on any card. `sms` is how many SMs to plan for.
enum class FloatTiling { large, wide, tall };
void run_double_buffered_with(const Job& job, FloatTiling tiling, int part_length, int sms);
enum class Tiling { large, small };
void run_mma_with(const Job& job, Tiling tiling);
