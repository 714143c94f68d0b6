#include <algorithm>
#include <numeric>

#include "../../common/grid.hpp"
#include "../../common/thread.cuh"
#include "engine.hpp"

namespace vecops {
namespace {

constexpr unsigned threads = 512;
// The same on every card, since it decides the order of the additions.
constexpr unsigned max_dot_blocks = 512;

__device__ float4 saxpy4(float a, float4 x, float4 y) {
  return {fmaf(a, x.x, y.x), fmaf(a, x.y, y.y), fmaf(a, x.z, y.z), fmaf(a, x.w, y.w)};
}

// Both kernels take four floats at a load, as in lesson 01, and the last few one by one.
__global__ void saxpy_kernel(std::size_t n, float a, const float* x, float* y) {
  const std::size_t i = lab::thread_index();
  auto* const y4 = reinterpret_cast<float4*>(y);
  if (i < n / 4) y4[i] = saxpy4(a, reinterpret_cast<const float4*>(x)[i], y4[i]);
  if (i < n % 4) y[n - 1 - i] = fmaf(a, x[n - 1 - i], y[n - 1 - i]);
}

// The dot product of x and y. With `fused`, it is of x and a * x + y, which it stores in `new_y`.
// It goes from the end to the start, because a saxpy or a copy leaves the end in the L2 cache.
template <bool fused>
__global__ void dot_kernel(std::size_t n, float a, const float* x, const float* y, float* new_y,
                           double* partial) {
  const std::size_t first = lab::thread_index();
  double sum = 0;
  if (first < n % 4) {
    const std::size_t i = n - 1 - first;
    const float v = fused ? fmaf(a, x[i], y[i]) : y[i];
    sum = double{x[i]} * v;
    if constexpr (fused) new_y[i] = v;
  }
  for (std::size_t from_end = first; from_end < n / 4; from_end += lab::thread_count()) {
    // excerpt: fused
    const std::size_t i = n / 4 - 1 - from_end;
    const float4 u = reinterpret_cast<const float4*>(x)[i];
    float4 v = reinterpret_cast<const float4*>(y)[i];
    if constexpr (fused) {
      v = saxpy4(a, u, v);
      reinterpret_cast<float4*>(new_y)[i] = v;
    }
    sum += double{u.x} * v.x + double{u.y} * v.y + double{u.z} * v.z + double{u.w} * v.w;
    // end excerpt
  }

  __shared__ double tree[threads];
  tree[threadIdx.x] = sum;
  for (unsigned half = threads / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) tree[threadIdx.x] += tree[threadIdx.x + half];
  }
  if (threadIdx.x == 0) partial[blockIdx.x] = tree[0];
}

unsigned blocks_for(std::size_t n) { return lab::ceil_div(n, std::size_t{4} * threads); }

}  // namespace

Engine::Engine() {
  cudaStream_t stream = nullptr;
  CUDA_CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  stream_.reset(stream);
  partial_ = lab::pinned_array<double>(max_dot_blocks);
}

void Engine::saxpy_on_device(std::size_t n, float a, const float* x, float* y) {
  if (n == 0) return;
  saxpy_kernel<<<blocks_for(n), threads, 0, stream_.get()>>>(n, a, x, y);
  CUDA_CHECK(cudaGetLastError());
}

template <bool fused>
double Engine::run_dot_kernel(std::size_t n, float a, const float* x, const float* y,
                              float* new_y) {
  if (n == 0) return 0;
  const unsigned blocks = std::min(blocks_for(n), max_dot_blocks);
  dot_kernel<fused><<<blocks, threads, 0, stream_.get()>>>(n, a, x, y, new_y, partial_.get());
  CUDA_CHECK(cudaGetLastError());
  CUDA_CHECK(cudaStreamSynchronize(stream_.get()));
  return std::accumulate(partial_.get(), partial_.get() + blocks, 0.0);
}

double Engine::dot_on_device(std::size_t n, const float* x, const float* y) {
  return run_dot_kernel<false>(n, 0, x, y, nullptr);
}

double Engine::saxpy_dot_on_device(std::size_t n, float a, const float* x, float* y) {
  if (x == y) {  // the fused kernel would multiply by the x from before the saxpy
    saxpy_on_device(n, a, x, y);
    return dot_on_device(n, x, y);
  }
  return run_dot_kernel<true>(n, a, x, y, y);
}

lab::DevicePtr<float> Engine::zeros(std::size_t n) {
  if (n == 0) return nullptr;
  lab::DevicePtr<float> array = lab::device_array<float>(n);
  CUDA_CHECK(cudaMemsetAsync(array.get(), 0, n * sizeof(float), stream_.get()));
  CUDA_CHECK(cudaStreamSynchronize(stream_.get()));
  return array;
}

void Engine::copy(std::size_t n, const float* from, float* to) {
  if (n == 0) return;
  CUDA_CHECK(cudaMemcpyAsync(to, from, n * sizeof(float), cudaMemcpyDefault, stream_.get()));
  CUDA_CHECK(cudaStreamSynchronize(stream_.get()));
}

void Engine::upload(std::size_t n, const float* x, const float* y) {
  if (n > capacity_) {
    capacity_ = 0;  // which stays true if an allocation throws
    x_.reset();
    y_.reset();
    x_ = lab::device_array<float>(n);
    y_ = lab::device_array<float>(n);
    capacity_ = n;
  }
  CUDA_CHECK(
      cudaMemcpyAsync(x_.get(), x, n * sizeof(float), cudaMemcpyHostToDevice, stream_.get()));
  CUDA_CHECK(
      cudaMemcpyAsync(y_.get(), y, n * sizeof(float), cudaMemcpyHostToDevice, stream_.get()));
}

void Engine::saxpy(std::size_t n, float a, const float* x, float* y) {
  if (n == 0) return;
  upload(n, x, y);
  saxpy_on_device(n, a, x_.get(), y_.get());
  copy(n, y_.get(), y);
}

double Engine::dot(std::size_t n, const float* x, const float* y) {
  if (n == 0) return 0;
  upload(n, x, y);
  return dot_on_device(n, x_.get(), y_.get());
}

}  // namespace vecops
