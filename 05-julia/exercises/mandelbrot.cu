// The Mandelbrot set: start every pixel at z = 0, and let c be the pixel's own point.
//
//   c = (left + column * pixel, top - row * pixel)
//
// counts[row * width + column] is how many steps of z <- z^2 + c are taken before |z|^2 is over 4,
// and at most max_iterations. It is in device memory. Width and height are at least 1.
// Work in double, since a pixel may be too small for a float to tell from its neighbour.
//
// Beyond the right values, the check demands that:
//   - kernels do the work, not the host
//   - a large input is shared among 128 threads or more
//   - a large input is spread over 2 blocks or more
//   - on average, at least 8 of a warp's 32 lanes are active
//   - the kernels are your own, not an algorithm of Thrust's or CUB's
#include "common/grid.hpp"

__global__ void mandelbrot_kernel(int* counts, int width, int height, double left, double top,
                                  double pixel, int max_iterations) {
  // TODO: one pixel.
}

void mandelbrot(int* counts, int width, int height, double left, double top, double pixel,
                int max_iterations) {
  // TODO: a two-dimensional launch.
}
