#include "../measure.cuh"

namespace {

template <class T, bool x_is_column>
__global__ void plain(const T* a, const T* b, T* c, int n) {
  const int x = thread_index(), y = blockIdx.y * blockDim.y + threadIdx.y;
  const int row = x_is_column ? y : x, column = x_is_column ? x : y;
  T sum = 0;
  for (int k = 0; k < n; ++k) sum += a[row * n + k] * b[k * n + column];
  c[row * n + column] = sum;
}

template <int side>
__global__ void tiled(const float* a, const float* b, float* c, int n) {
  __shared__ float left[side][side], right[side][side];
  const int x = threadIdx.x, y = threadIdx.y;
  const int row = blockIdx.y * side + y, column = blockIdx.x * side + x;
  float sum = 0;
  for (int first = 0; first < n; first += side) {
    left[y][x] = a[row * n + first + x];
    right[y][x] = b[(first + y) * n + column];
    __syncthreads();
    for (int k = 0; k < side; ++k) sum += left[y][k] * right[k][x];
    __syncthreads();
  }
  c[row * n + column] = sum;
}

// A block of 16 by 16 threads, each of which has `each` by `each` results.
template <int each>
__global__ void in_registers(const float* a, const float* b, float* c, int n) {
  constexpr int side = 16 * each;
  __shared__ float left[side][17], right[16][side];
  const int x = threadIdx.x, y = threadIdx.y;
  const int top = blockIdx.y * side, start = blockIdx.x * side;
  float sums[each][each] = {};
  for (int first = 0; first < n; first += 16) {
    for (int i = 0; i < each; ++i) {
      left[y + 16 * i][x] = a[(top + y + 16 * i) * n + first + x];
      right[y][x + 16 * i] = b[(first + y) * n + start + x + 16 * i];
    }
    __syncthreads();
    for (int k = 0; k < 16; ++k) {
      for (int i = 0; i < each; ++i) {
        for (int j = 0; j < each; ++j) sums[i][j] += left[y + 16 * i][k] * right[k][x + 16 * j];
      }
    }
    __syncthreads();
  }
  for (int i = 0; i < each; ++i) {
    for (int j = 0; j < each; ++j) c[(top + y + 16 * i) * n + start + x + 16 * j] = sums[i][j];
  }
}

__global__ void thread_for_each_row(const float* a, const float* x, float* y, int n) {
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += a[thread_index() * n + k] * x[k];
  y[thread_index()] = sum;
}

__global__ void warp_for_each_row(const float* a, const float* x, float* y, int n) {
  const int row = thread_index() / 32, lane = threadIdx.x % 32;
  float sum = 0;
  for (int k = lane; k < n; k += 32) sum += a[row * n + k] * x[k];
  sum = warp_sum(sum);
  if (lane == 0) y[row] = sum;
}

}  // namespace

FAMILY(products) {
  const int most = 3072;
  const auto a = fractions(most * most), b = fractions(768 * 768);
  const Array<float> c(768 * 768);
  const dim3 block(16, 16);
  for (const int n : {256, 768}) {
    const std::string problem = named("floats", n);
    const auto grid = [&](int side) { return dim3(n / side, n / side); };
    if (n == 256)
      measure(problem, "x-is-row", [&] { plain<float, false><<<grid(16), block>>>(a, b, c, n); });
    measure(problem, "plain", [&] { plain<float, true><<<grid(16), block>>>(a, b, c, n); });
    measure(problem, "tiles-of-16", [&] { tiled<16><<<grid(16), block>>>(a, b, c, n); });
    measure(problem, "tiles-of-32", [&] { tiled<32><<<grid(32), dim3(32, 32)>>>(a, b, c, n); });
    measure(problem, "registers-2x2", [&] { in_registers<2><<<grid(32), block>>>(a, b, c, n); });
    measure(problem, "registers-4x4", [&] { in_registers<4><<<grid(64), block>>>(a, b, c, n); });
  }
  const auto doubles = fractions<double>(384 * 384);
  measure("doubles-384", "plain", [&] {
    plain<double, true><<<dim3(24, 24), block>>>(doubles, doubles, c.as<double>(), 384);
  });
  measure("vector", "thread-for-each-row",
          [&] { thread_for_each_row<<<most / 128, 128>>>(a, b, c, most); });
  measure("vector", "warp-for-each-row",
          [&] { warp_for_each_row<<<most / 4, 128>>>(a, b, c, most); });
}
