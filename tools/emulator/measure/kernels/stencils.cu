#include "../measure.cuh"

namespace {

constexpr int radius = 2, width = 2 * radius + 1;
__constant__ float weights[width][width];

__device__ int clamped(int i, int n) { return min(max(i, 0), n - 1); }

template <bool x_is_column>
__global__ void blur(const float* in, float* out, int n) {
  const int i = thread_index(), j = blockIdx.y * blockDim.y + threadIdx.y;
  const int x = x_is_column ? i : j, y = x_is_column ? j : i;
  float sum = 0;
  for (int dy = 0; dy < width; ++dy) {
    for (int dx = 0; dx < width; ++dx)
      sum += weights[dy][dx] * in[clamped(y + dy - radius, n) * n + clamped(x + dx - radius, n)];
  }
  out[y * n + x] = sum;
}

__global__ void blur_in_tiles(const float* in, float* out, int n) {
  constexpr int side = 16 + 2 * radius;
  __shared__ float tile[side][side];
  const int top = blockIdx.y * 16 - radius, start = blockIdx.x * 16 - radius;
  for (int i = threadIdx.y * 16 + threadIdx.x; i < side * side; i += 256) {
    tile[i / side][i % side] = in[clamped(top + i / side, n) * n + clamped(start + i % side, n)];
  }
  __syncthreads();
  float sum = 0;
  for (int dy = 0; dy < width; ++dy) {
    for (int dx = 0; dx < width; ++dx)
      sum += weights[dy][dx] * tile[threadIdx.y + dy][threadIdx.x + dx];
  }
  out[(blockIdx.y * 16 + threadIdx.y) * n + thread_index()] = sum;
}

__global__ void heat(const float* in, float* out, int n, int layers) {
  const int x = thread_index(), y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x == 0 || y == 0 || x == n - 1 || y == n - 1) return;
  for (int z = 1 + blockIdx.z * layers; z < 1 + (blockIdx.z + 1) * layers; ++z) {
    const int i = (z * n + y) * n + x;
    out[i] = 0.4F * in[i] +
             0.1F * (in[i - 1] + in[i + 1] + in[i - n] + in[i + n] + in[i - n * n] + in[i + n * n]);
  }
}

__global__ void grey(const unsigned char* colours, unsigned char* out) {
  const unsigned char* pixel = colours + 3 * thread_index();
  out[thread_index()] =
      static_cast<unsigned char>(0.21F * pixel[0] + 0.72F * pixel[1] + 0.07F * pixel[2]);
}

}  // namespace

FAMILY(stencils) {
  const int most = 192 * 192 * 130;
  const auto in = fractions(most);
  const Array<float> out(most);
  cudaMemcpyToSymbol(weights, in.as<void>(), sizeof weights, 0, cudaMemcpyDeviceToDevice);
  for (const int n : {512, 1536}) {
    const std::string problem = named("blur", n);
    const dim3 grid(n / 16, n / 16), block(16, 16);
    measure(problem, "plain", [&] { blur<true><<<grid, block>>>(in, out, n); });
    if (n == 512) measure(problem, "x-is-row", [&] { blur<false><<<grid, block>>>(in, out, n); });
    measure(problem, "tiles", [&] { blur_in_tiles<<<grid, block>>>(in, out, n); });
  }
  measure("heat", "thread-for-each-cell",
          [&] { heat<<<dim3(6, 24, 128), dim3(32, 8)>>>(in, out, 192, 1); });
  measure("heat", "thread-for-each-column",
          [&] { heat<<<dim3(6, 24), dim3(32, 8)>>>(in, out, 192, 128); });
  measure("grey", "plain",
          [&] { grey<<<1 << 14, 256>>>(in.as<unsigned char>(), out.as<unsigned char>()); });
}
