#include "common/grid.hpp"

__global__ void mandelbrot_kernel(int* counts, int width, int height, double left, double top,
                                  double pixel, int max_iterations) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (column >= width || row >= height) return;
  const double c_re = left + column * pixel;
  const double c_im = top - row * pixel;
  double re = 0;
  double im = 0;
  int count = 0;
  for (; count < max_iterations && re * re + im * im <= 4; ++count) {
    const double new_re = re * re - im * im + c_re;
    im = 2 * re * im + c_im;
    re = new_re;
  }
  counts[row * width + column] = count;
}

void mandelbrot(int* counts, int width, int height, double left, double top, double pixel,
                int max_iterations) {
  const dim3 tile(8, 16);
  const dim3 grid(lab::ceil_div(width, tile.x), lab::ceil_div(height, tile.y));
  mandelbrot_kernel<<<grid, tile>>>(counts, width, height, left, top, pixel, max_iterations);
  CUDA_CHECK(cudaGetLastError());
}
