#include "../measure.cuh"

namespace {

__device__ float warp_max(float value) {
  for (int distance = 16; distance > 0; distance /= 2)
    value = fmaxf(value, __shfl_xor_sync(~0U, value, distance));
  return value;
}

// `team` threads share a row: 1 or 32.
template <int team>
__global__ void softmax(const float* in, float* out, int columns) {
  const int first = thread_index() / team * columns + threadIdx.x % team;
  float most = -INFINITY, sum = 0;
  for (int i = 0; i < columns; i += team) most = fmaxf(most, in[first + i]);
  if (team > 1) most = warp_max(most);
  for (int i = 0; i < columns; i += team) sum += expf(in[first + i] - most);
  if (team > 1) sum = warp_sum(sum);
  for (int i = 0; i < columns; i += team) out[first + i] = expf(in[first + i] - most) / sum;
}

__device__ float block_sum(float value) {
  __shared__ float sums[32];
  value = warp_sum(value);
  __syncthreads();
  if (threadIdx.x % 32 == 0) sums[threadIdx.x / 32] = value;
  __syncthreads();
  return warp_sum(threadIdx.x % 32 < blockDim.x / 32 ? sums[threadIdx.x % 32] : 0);
}

__global__ void normalize(const float* in, float* out, int columns) {
  const float* row = in + blockIdx.x * columns;
  float sum = 0, squares = 0;
  for (int i = threadIdx.x; i < columns; i += blockDim.x) sum += row[i];
  const float mean = block_sum(sum) / columns;
  for (int i = threadIdx.x; i < columns; i += blockDim.x)
    squares += (row[i] - mean) * (row[i] - mean);
  const float scale = rsqrtf(block_sum(squares) / columns + 1e-5F);
  for (int i = threadIdx.x; i < columns; i += blockDim.x)
    out[blockIdx.x * columns + i] = (row[i] - mean) * scale;
}

template <int team>
__global__ void sparse_product(const int* starts, const int* columns, const float* values,
                               const float* x, float* y) {
  const int row = thread_index() / team;
  float sum = 0;
  for (int i = starts[row] + threadIdx.x % team; i < starts[row + 1]; i += team)
    sum += values[i] * x[columns[i]];
  if (team > 1) sum = warp_sum(sum);
  if (threadIdx.x % team == 0) y[row] = sum;
}

}  // namespace

FAMILY(rows) {
  const int rows = 4096, columns = 768, n = rows * columns;
  const auto in = fractions(n);
  const Array<float> out(n);
  measure("softmax", "thread-for-each", [&] { softmax<1><<<rows / 64, 64>>>(in, out, columns); });
  measure("softmax", "warp-for-each", [&] { softmax<32><<<rows / 4, 128>>>(in, out, columns); });
  for (const int threads : {64, 768}) {
    measure("normalize", named("threads", threads),
            [&] { normalize<<<rows, threads>>>(in, out, columns); });
  }
  const int sparse_rows = 1 << 15;
  int end = 0;
  const Array<int> starts(sparse_rows + 1, [&](std::size_t) { return end += random_bits() % 96; });
  const Array<int> places(end, [](std::size_t) { return random_bits() % sparse_rows; });
  measure("sparse", "thread-for-each",
          [&] { sparse_product<1><<<sparse_rows / 128, 128>>>(starts, places, in, in, out); });
  measure("sparse", "warp-for-each",
          [&] { sparse_product<32><<<sparse_rows / 4, 128>>>(starts, places, in, in, out); });
}
