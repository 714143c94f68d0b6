// A very tall picture comes out empty, though no call reports an error.
// To build and run it, from this folder:
//
//   nvcc -std=c++20 -O2 -arch=native grid_too_large.cu -o trap
//   ./trap
#include <cstdio>
#include <vector>

#include "../../common/compare.hpp"
#include "../../common/grid.hpp"
#include "../../common/owners.hpp"
#include "../../common/program.hpp"
#include "../steps/2_tiles.cuh"
#include "../steps/reference.hpp"

int main() try {
  const Frame<float> frame{.width = 2,
                           .height = 70'000,
                           .max_iterations = 10,
                           .c_re = -0.8f,
                           .c_im = 0.156f,
                           .left = 0,
                           .top = 1.4f,
                           .pixel = 4e-5f};
  const Region whole{0, 0, frame.width, frame.height};
  std::vector<unsigned> counts(std::size_t{frame.width} * frame.height);
  const std::size_t bytes = counts.size() * sizeof(unsigned);
  const auto on_device = lab::device_array<unsigned>(counts.size());
  CUDA_CHECK(cudaMemset(on_device.get(), 0, bytes));

  const dim3 block(1, 1);
  const dim3 grid(lab::ceil_div(frame.width, block.x), lab::ceil_div(frame.height, block.y));
  tiles_kernel<<<grid, block>>>(frame, whole, on_device.get());
  CUDA_CHECK(cudaDeviceSynchronize());

  CUDA_CHECK(cudaMemcpy(counts.data(), on_device.get(), bytes, cudaMemcpyDeviceToHost));
  if (!lab::matches(counts, reference_counts(frame))) {
    std::printf("cudaGetLastError would have said: %s\n", cudaGetErrorString(cudaGetLastError()));
    return 1;
  }
  std::puts("right");
  return 0;
} catch (const std::exception& error) {
  return lab::report_failure(error);
}
