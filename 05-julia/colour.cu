#include <map>

#include "common/grid.hpp"
#include "common/owners.hpp"
#include "picture.hpp"
#include "steps/orbit.cuh"

namespace {

constexpr int stops = 6;

// A loop of colours, as 0xRRGGBB.
struct Palette {
  unsigned colours[stops];
};

const std::map<std::string, Palette> palettes{
    {"dusk", {{0x05071f, 0x173f8a, 0x4fb0dd, 0xf7f4e4, 0xf5a623, 0x8a1f3d}}},
    {"fire", {{0x0a0204, 0x6b0f12, 0xe04a0c, 0xffc233, 0xfffbe6, 0x7a3b6e}}},
    {"moss", {{0x03110f, 0x0d4d45, 0x3aa66b, 0xd9ed92, 0xfefae0, 0x8c5a2b}}},
    {"grey", {{0x000000, 0x555555, 0xaaaaaa, 0xffffff, 0xaaaaaa, 0x555555}}},
};

// Adds the colour of one point to `light`. Points of the set itself are black.
template <class Real>
__device__ void add_colour(const Frame<Real>& frame, const Palette& palette, Complex<Real> z,
                           float (&light)[3]) {
  const unsigned count = escape_count(frame, z);
  if (z.is_near()) return;
  // Each step squares |z|, so how far past the bound it landed says what part of a step was spare.
  const float spare = log2f(log2f(static_cast<float>(z.norm())) / log2f(escape_bound));
  const float smooth = fmaxf(static_cast<float>(count) - spare - 1, 0);
  const float place = 0.3f * sqrtf(smooth);  // counts crowd together near the set: slow down there
  const int stop = static_cast<int>(place);
  const float blend = place - static_cast<float>(stop);
  for (int channel = 0; channel < 3; ++channel) {
    const auto level = [&](int at) {
      return static_cast<float>(palette.colours[at % stops] >> (16 - 8 * channel) & 0xff);
    };
    const float value = level(stop) + blend * (level(stop + 1) - level(stop));
    light[channel] += value * value;  // a screen shows about the square, and it is light that mixes
  }
}

template <class Real>
__global__ void paint(Frame<Real> frame, const __grid_constant__ Palette palette, unsigned samples,
                      unsigned first_row, unsigned end_row, unsigned char* rgb) {
  const unsigned column = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned row = first_row + blockIdx.y * blockDim.y + threadIdx.y;
  if (column >= frame.width || row >= end_row) return;
  const Complex<Real> centre = point_at<Real>(frame, column, row);
  const auto offset = [&](unsigned k) {
    return ((k + Real(0.5)) / samples - Real(0.5)) * frame.pixel;
  };
  float light[3] = {};
  for (unsigned down = 0; down < samples; ++down) {
    for (unsigned across = 0; across < samples; ++across) {
      add_colour(frame, palette, {centre.re + offset(across), centre.im - offset(down)}, light);
    }
  }
  for (int channel = 0; channel < 3; ++channel) {
    rgb[3 * (row * frame.width + column) + channel] =
        lroundf(sqrtf(light[channel]) / static_cast<float>(samples));
  }
}

}  // namespace

std::vector<std::string> palette_names() {
  std::vector<std::string> names;
  names.reserve(palettes.size());
  for (const auto& [name, palette] : palettes) names.push_back(name);
  return names;
}

std::vector<unsigned char> colour(const View& view, const std::string& palette, unsigned samples) {
  std::vector<unsigned char> rgb(3 * view.pixels());
  const auto on_device = lab::device_array<unsigned char>(rgb.size());
  view.in_bands(samples * samples, [&](const auto& frame, unsigned first_row, unsigned rows) {
    const dim3 tile(8, 16);
    const dim3 grid(lab::ceil_div(frame.width, tile.x), lab::ceil_div(rows, tile.y));
    paint<<<grid, tile>>>(frame, palettes.at(palette), samples, first_row, first_row + rows,
                          on_device.get());
    CUDA_CHECK(cudaGetLastError());
  });
  CUDA_CHECK(cudaMemcpy(rgb.data(), on_device.get(), rgb.size(), cudaMemcpyDeviceToHost));
  return rgb;
}
