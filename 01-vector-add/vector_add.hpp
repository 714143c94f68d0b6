// Every step computes c[i] = a[i] + b[i] for i below n.
#pragma once

#include <cstddef>

#include "common/check.hpp"

// A multiple of the 32 threads that run together, and small enough to fill any device evenly.
constexpr unsigned block_size = 256;

// On arrays in device memory.
void add_one_per_thread(const float* a, const float* b, float* c, std::size_t n);
void add_strided(const float* a, const float* b, float* c, std::size_t n);
void add_grid_stride(const float* a, const float* b, float* c, std::size_t n);
void add_vectorized(const float* a, const float* b, float* c, std::size_t n);
void add_with_thrust(const float* a, const float* b, float* c, std::size_t n);

void add_vectorized_on(cudaStream_t stream, const float* a, const float* b, float* c,
                       std::size_t n);

// On arrays in host memory.
struct HostJob {
  const float* a;
  const float* b;
  float* c;
  std::size_t n;
  float* device_a;  // room for n on the device, for the steps that copy
  float* device_b;
  float* device_c;
};

void add_pageable(const HostJob& job);
void add_pinned_overlap(const HostJob& job);
void add_on_cpu(const HostJob& job);
