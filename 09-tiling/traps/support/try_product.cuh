// What the traps share: they give their kernel two n x n matrices, and check the product.
#pragma once

#include <cstdio>
#include <vector>

#include "../../../common/compare.hpp"
#include "../../../common/grid.hpp"
#include "../../../common/owners.hpp"

constexpr int tile = 32;

using Kernel = void(const float* a, const float* b, float* c, int n);

// Launches a thread for each element, in blocks of tile x tile. Returns the program's exit status.
inline int try_product(Kernel* kernel, int n) {
  std::vector<float> input(n * n);
  for (int i = 0; i < n * n; ++i) input[i] = static_cast<float>(1 + i % 7);
  std::vector<float> expected(n * n);
  for (int at = 0; at < n * n; ++at) {
    for (int i = 0; i < n; ++i) expected[at] += input[at / n * n + i] * input[i * n + at % n];
  }

  const std::size_t bytes = input.size() * sizeof(float);
  const auto a = lab::device_array<float>(input.size());
  const auto c = lab::device_array<float>(input.size());
  CUDA_CHECK(cudaMemcpy(a.get(), input.data(), bytes, cudaMemcpyHostToDevice));
  const unsigned tiles = lab::ceil_div(n, tile);
  kernel<<<dim3(tiles, tiles), dim3(tile, tile)>>>(a.get(), a.get(), c.get(), n);
  CUDA_CHECK(cudaGetLastError());

  std::vector<float> product(input.size());
  CUDA_CHECK(cudaMemcpy(product.data(), c.get(), bytes, cudaMemcpyDeviceToHost));
  if (!lab::matches(product, expected)) return 1;
  std::printf("The product of two %d x %d matrices is right.\n", n, n);
  return 0;
}
