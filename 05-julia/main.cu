// Draws a Julia set with two kernels, checks them against the CPU, and saves it as a PNG. It
// needs stb_image_write (Debian's libstb-dev). To build and run it, from this folder:
//
//   nvcc -std=c++20 -O2 -arch=native main.cu -o main
//   ./main [width]
#include <cmath>
#include <cstdio>
#include <vector>

#include "../common/compare.hpp"
#include "../common/owners.hpp"
#include "../common/program.hpp"
#include "../common/timer.hpp"
#include "steps/1_block_per_pixel.cuh"
#include "steps/2_tiles.cuh"
#include "steps/png.hpp"
#include "steps/reference.hpp"
#include "steps/save.hpp"

// Red, green and blue for each pixel. Points that never escape are black, and the rest go from blue
// to white as they take longer.
static std::vector<unsigned char> shade(const std::vector<unsigned>& counts, unsigned limit) {
  std::vector<unsigned char> rgb;
  for (const unsigned count : counts) {
    const double level = count == limit ? 0 : static_cast<double>(count) / limit;
    for (const double exponent : {1.0, 0.7, 0.35}) {
      rgb.push_back(static_cast<unsigned char>(255 * std::pow(level, exponent)));
    }
  }
  return rgb;
}

// Waits for the kernel, copies its counts to the host, and compares them with the CPU's.
static bool is_right(const char* step, const unsigned* on_device,
                     const std::vector<unsigned>& expected, std::vector<unsigned>& counts) {
  CUDA_CHECK(cudaMemcpy(counts.data(), on_device, counts.size() * sizeof(unsigned),
                        cudaMemcpyDeviceToHost));
  const bool right = lab::matches(counts, expected);
  std::printf("%-16s %s\n", step, right ? "right" : "WRONG");
  return right;
}

int main(int argc, char** argv) try {
  // The input: a picture of 16:9 that shows the plane from -1.7 to 1.7 across.
  const auto width = static_cast<unsigned>(lab::size_argument(argc, argv, 480, 8192));
  const auto height = static_cast<unsigned>(lab::ceil_div(std::size_t{width} * 9, 16));
  // excerpt: input
  const float pixel = 3.4f / static_cast<float>(width);
  const Frame<float> frame{.width = width,
                           .height = height,
                           .max_iterations = 200,
                           .c_re = -0.8f,
                           .c_im = 0.156f,
                           .left = -pixel * static_cast<float>(width - 1) / 2,
                           .top = pixel * static_cast<float>(height - 1) / 2,
                           .pixel = pixel};
  const Region whole{.first_column = 0, .first_row = 0, .end_column = width, .end_row = height};
  // end excerpt
  const std::size_t pixels = std::size_t{width} * height;

  // An array of counts for each step. There is nothing to copy in: the frame is a kernel argument.
  // The owners call cudaFree when main returns.
  const auto by_blocks = lab::device_array<unsigned>(pixels);
  const auto by_tiles = lab::device_array<unsigned>(pixels);
  for (unsigned* array : {by_blocks.get(), by_tiles.get()}) {
    CUDA_CHECK(cudaMemset(array, 0xff, pixels * sizeof(unsigned)));  // so a missed pixel shows
  }

  // Launch.
  // excerpt: launch
  block_per_pixel_kernel<<<dim3(width, height), 1>>>(frame, whole, by_blocks.get());
  CUDA_CHECK(cudaGetLastError());
  count_tiles(frame, whole, by_tiles.get());
  // end excerpt

  // Copy back, and check.
  const std::vector<unsigned> expected = reference_counts(frame);
  std::vector<unsigned> counts(pixels);
  if (!is_right("block-per-pixel", by_blocks.get(), expected, counts)) return 1;
  if (!is_right("tiles", by_tiles.get(), expected, counts)) return 1;

  // Time a second launch of each, since the first also had to load the kernel.
  const lab::Timer blocks_timer;
  count_block_per_pixel(frame, whole, by_blocks.get());
  std::printf("block-per-pixel  %.3f ms\n", blocks_timer.elapsed_ms());
  const lab::Timer tiles_timer;
  count_tiles(frame, whole, by_tiles.get());
  std::printf("tiles            %.3f ms\n", tiles_timer.elapsed_ms());

  // Colour the GPU's counts, and save the picture.
  const std::string png = encode_png(width, height, shade(counts, frame.max_iterations).data());
  std::printf("Wrote %s, %u x %u pixels.\n", save_without_replacing(png).c_str(), width, height);
  return 0;
} catch (const std::exception& error) {
  return lab::report_failure(error);
}
