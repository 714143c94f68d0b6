#include "../measure.cuh"

namespace {

template <bool reads_rows>
__global__ void plain(const float* in, float* out, int n) {
  const int x = thread_index(), y = blockIdx.y * blockDim.y + threadIdx.y;
  out[reads_rows ? x * n + y : y * n + x] = in[reads_rows ? y * n + x : x * n + y];
}

template <int padding>
__global__ void tiled(const float* in, float* out, int n) {
  __shared__ float tile[32][32 + padding];
  for (int y = threadIdx.y; y < 32; y += 8)
    tile[y][threadIdx.x] = in[(blockIdx.y * 32 + y) * n + blockIdx.x * 32 + threadIdx.x];
  __syncthreads();
  for (int y = threadIdx.y; y < 32; y += 8)
    out[(blockIdx.x * 32 + y) * n + blockIdx.y * 32 + threadIdx.x] = tile[threadIdx.x][y];
}

}  // namespace

FAMILY(transposes) {
  for (const int n : {640, 3072}) {
    const auto in = fractions(n * n);
    const Array<float> out(n * n);
    const std::string problem = named("side", n);
    const dim3 block(32, 8);
    measure(problem, "reads-rows",
            [&] { plain<true><<<dim3(n / 32, n / 8), block>>>(in, out, n); });
    measure(problem, "writes-rows",
            [&] { plain<false><<<dim3(n / 32, n / 8), block>>>(in, out, n); });
    measure(problem, "tiled", [&] { tiled<0><<<dim3(n / 32, n / 32), block>>>(in, out, n); });
    measure(problem, "padded", [&] { tiled<1><<<dim3(n / 32, n / 32), block>>>(in, out, n); });
  }
}
