// The right-hand third of a picture is never drawn.
// To build and run it, from this folder:
//
//   nvcc -std=c++20 -O2 -arch=native swapped_sides.cu -o trap
//   ./trap
#include <cstdio>
#include <vector>

#include "../../common/compare.hpp"
#include "../../common/owners.hpp"
#include "../../common/program.hpp"
#include "../steps/2_tiles.cuh"
#include "../steps/reference.hpp"

int main() try {
  const Frame<float> frame{.width = 96,
                           .height = 64,
                           .max_iterations = 200,
                           .c_re = -0.8f,
                           .c_im = 0.156f,
                           .left = -2.25f,
                           .top = 1.5f,
                           .pixel = 3.0f / 64};
  const Region whole{0, 0, frame.width, frame.height};
  std::vector<unsigned> counts(std::size_t{frame.width} * frame.height);
  const std::size_t bytes = counts.size() * sizeof(unsigned);
  const auto on_device = lab::device_array<unsigned>(counts.size());
  CUDA_CHECK(cudaMemset(on_device.get(), 0, bytes));

  const dim3 block(16, 16);
  const dim3 grid(frame.height / 16, frame.width / 16);
  tiles_kernel<<<grid, block>>>(frame, whole, on_device.get());
  CUDA_CHECK(cudaGetLastError());

  CUDA_CHECK(cudaMemcpy(counts.data(), on_device.get(), bytes, cudaMemcpyDeviceToHost));
  if (!lab::matches(counts, reference_counts(frame))) return 1;
  std::puts("right");
  return 0;
} catch (const std::exception& error) {
  return lab::report_failure(error);
}
