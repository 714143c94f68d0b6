// The kernels of this folder were written after the model, and did not shape it.
#include <cuda_fp16.h>

#include "../measure.cuh"

namespace {

__device__ float gelu(float x) {
  return 0.5F * x * (1 + tanhf(0.79788F * (x + 0.044715F * x * x * x)));
}

__global__ void gelu_floats(const float* in, float* out) {
  out[thread_index()] = gelu(in[thread_index()]);
}

__global__ void gelu_halves(const half2* in, half2* out) {
  const float2 x = __half22float2(in[thread_index()]);
  out[thread_index()] = __floats2half2_rn(gelu(x.x), gelu(x.y));
}

__global__ void adam(float* weights, const float* gradients, float* means, float* variances) {
  const int i = thread_index();
  const float mean = 0.9F * means[i] + 0.1F * gradients[i];
  const float variance = 0.999F * variances[i] + 0.001F * gradients[i] * gradients[i];
  means[i] = mean;
  variances[i] = variance;
  weights[i] -= 0.001F * mean / (sqrtf(variance) + 1e-8F);
}

__global__ void embed_by_element(const int* tokens, const float* table, float* out, int width) {
  out[thread_index()] = table[tokens[thread_index() / width] * width + thread_index() % width];
}

__global__ void embed_by_token(const int* tokens, const float* table, float* out, int width) {
  for (int i = 0; i < width; ++i)
    out[thread_index() * width + i] = table[tokens[thread_index()] * width + i];
}

__global__ void column_sums(const float* in, float* sums, int rows_each, int width) {
  float sum = 0;
  for (int row = blockIdx.y * rows_each; row < (blockIdx.y + 1) * rows_each; ++row)
    sum += in[row * width + thread_index()];
  atomicAdd(&sums[thread_index()], sum);
}

__global__ void attention_scores(const float* queries, const float* keys, float* scores, int length,
                                 int depth) {
  const int key = thread_index() % length, query = thread_index() / length;
  float score = -INFINITY;
  if (key <= query % length) {
    score = 0;
    for (int i = 0; i < depth; ++i)
      score += queries[query * depth + i] * keys[(query / length * length + key) * depth + i];
  }
  scores[thread_index()] = score;
}

__global__ void max_pool(const float* in, float* out, int side) {
  const float* corner = in + thread_index() / side * 4 * side + thread_index() % side * 2;
  out[thread_index()] =
      fmaxf(fmaxf(corner[0], corner[1]), fmaxf(corner[2 * side], corner[2 * side + 1]));
}

__global__ void convolve(const float* __restrict__ in, const float* __restrict__ filters,
                         float* out, int channels, int side) {
  const int x = threadIdx.x, y = blockIdx.x * blockDim.y + threadIdx.y;
  float sum = 0;
  for (int channel = 0; channel < channels; ++channel) {
    for (int tap = 0; tap < 9; ++tap) {
      sum += in[(channel * (side + 2) + y + tap / 3) * (side + 2) + x + tap % 3] *
             filters[(blockIdx.y * channels + channel) * 9 + tap];
    }
  }
  out[(blockIdx.y * side + y) * side + x] = fmaxf(sum, 0);
}

}  // namespace

FAMILY(networks) {
  const int n = 3 << 20, width = 384, rows = n / width;
  const auto a = fractions(n), b = fractions(n);
  const Array<float> c(n), d(n);
  const Array<int> tokens(rows, [](std::size_t) { return random_bits() % rows; });
  measure("gelu", "floats", [&] { gelu_floats<<<n / 512, 512>>>(a, c); });
  measure("gelu", "halves", [&] { gelu_halves<<<n / 1024, 512>>>(d.as<half2>(), c.as<half2>()); });
  measure("embed", "by-element", [&] { embed_by_element<<<n / 256, 256>>>(tokens, a, c, width); });
  measure("embed", "by-token", [&] { embed_by_token<<<rows / 64, 64>>>(tokens, a, c, width); });
  for (const int each : {1, 32, rows}) {
    measure("column-sums", named("rows-each", each),
            [&] { column_sums<<<dim3(3, rows / each), 128>>>(a, c, each, width); });
  }
  measure("attention", "scores", [&] { attention_scores<<<4 * 256, 256>>>(a, b, c, 256, 64); });
  measure("pool", "max", [&] { max_pool<<<n / 4 / 256, 256>>>(a, c, 512); });
  measure("convolution", "direct",
          [&] { convolve<<<dim3(16, 32), dim3(64, 4)>>>(a, b, c, 32, 64); });
  measure("adam", "step", [&] { adam<<<n / 256, 256>>>(a, b, c, d); });
}
