// Memory answers slowly but can take many requests at once. Asking for 16 bytes at a time keeps
// four times as much on its way.
#include "common/grid.hpp"
#include "vector_add.hpp"

namespace {

constexpr unsigned largest_block = 1024;  // worth a few tenths of a percent here

// __device__ code is called from kernels, __host__ code from the CPU. This is compiled for both.
__host__ __device__ float4 operator+(float4 x, float4 y) {
  return {x.x + y.x, x.y + y.y, x.z + y.z, x.w + y.w};
}

// A float4 must lie on a 16-byte boundary, as the start of anything from cudaMalloc does.
__global__ void add(const float* a, const float* b, float* c, std::size_t n) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n / 4) {
    reinterpret_cast<float4*>(c)[i] =
        reinterpret_cast<const float4*>(a)[i] + reinterpret_cast<const float4*>(b)[i];
  } else {
    for (std::size_t rest = 4 * i; rest < n; ++rest) c[rest] = a[rest] + b[rest];  // at most three
  }
}

}  // namespace

void add_vectorized_on(cudaStream_t stream, const float* a, const float* b, float* c,
                       std::size_t n) {
  if (n == 0) return;
  add<<<lab::ceil_div(lab::ceil_div(n, 4), largest_block), largest_block, 0, stream>>>(a, b, c, n);
  CUDA_CHECK(cudaGetLastError());
}

void add_vectorized(const float* a, const float* b, float* c, std::size_t n) {
  add_vectorized_on(nullptr, a, b, c, n);  // the default stream
}
