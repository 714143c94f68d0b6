// Every step writes, for each pixel, how many times z <- z^2 + c can be applied to its point before
// |z|^2 passes 1000; or `max_iterations`, if it has not by then.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>

// Any bound from 4 up gives the same set. A large one makes the colours smoother.
constexpr float escape_bound = 1000;

// The picture and the part of the plane that it shows, in the precision that it is drawn in.
template <class Real>
struct Frame {
  unsigned width;
  unsigned height;
  unsigned max_iterations;
  Real c_re;
  Real c_im;
  Real left;  // the centre of the top left pixel
  Real top;
  Real pixel;  // its side: the same both ways

  template <class Other>
  [[nodiscard]] Frame<Other> as() const {
    return {width,       height,      max_iterations, Other(c_re),
            Other(c_im), Other(left), Other(top),     Other(pixel)};
  }
};

struct View {
  Frame<double> frame;
  bool needs_double;

  [[nodiscard]] std::size_t pixels() const { return std::size_t{frame.width} * frame.height; }

  // Calls `use` with the frame, in float where that is enough.
  template <class Use>
  void in_precision(const Use& use) const {
    needs_double ? use(frame) : use(frame.as<float>());
  }

  // Calls `launch(frame, first_row, rows)` for bands of the picture. A grid has at most 65535 rows,
  // and a launch must end before a display's watchdog stops it, even if no point escapes.
  // `lanes_per_pixel` is the number of orbits' worth of the device that one pixel takes up.
  template <class Launch>
  void in_bands(unsigned lanes_per_pixel, const Launch& launch) const {
    const std::uint64_t budget = std::uint64_t{1} << (needs_double ? 32 : 36);  // iterations
    const std::uint64_t per_row =
        std::uint64_t{frame.width} * frame.max_iterations * lanes_per_pixel;
    const auto band = static_cast<unsigned>(std::clamp<std::uint64_t>(budget / per_row, 1, 65535));
    for (unsigned row = 0; row < frame.height; row += band) {
      in_precision(
          [&](const auto& chosen) { launch(chosen, row, std::min(band, frame.height - row)); });
    }
  }
};

// `counts` is on the device, row after row.
void count_block_per_pixel(const View& view, unsigned* counts);
void count_tiles(const View& view, unsigned* counts);
void count_unrolled(const View& view, unsigned* counts);

// On the host. It shares no code with the kernels, and is their reference too.
void count_on_cpu(const View& view, unsigned* counts);
