// The Mandelbrot set: start every pixel at z = 0, and let c be the pixel's own point.
//
//   c = (left + column * pixel, top - row * pixel)
//
// counts[row * width + column] is how many steps of z <- z^2 + c are taken before |z|^2 is over 4,
// and at most max_iterations. It is in device memory. Width and height are at least 1.
#include "common/grid.hpp"

__global__ void mandelbrot_kernel(int* counts, int width, int height, double left, double top,
                                  double pixel, int max_iterations) {
  // TODO: one pixel.
}

void mandelbrot(int* counts, int width, int height, double left, double top, double pixel,
                int max_iterations) {
  // TODO: a two-dimensional launch.
}
