#include "support.cuh"

namespace {

__global__ void double_each(int* values) { values[threadIdx.x] *= 2; }

__constant__ int factor;
__device__ int product;
__global__ void multiply(int by) { product = factor * by; }

}  // namespace

TEST_CASE("kernels reach pinned and managed memory") {
  lab::need_device();
  int* pinned = nullptr;
  int* managed = nullptr;
  CUDA_CHECK(cudaMallocHost(&pinned, sizeof(int)));
  CUDA_CHECK(cudaMallocManaged(&managed, sizeof(int)));
  for (int* value : {pinned, managed}) {
    *value = 21;
    double_each<<<1, 1>>>(value);
    CUDA_CHECK(cudaDeviceSynchronize());
    CHECK(*value == 42);
  }
  CUDA_CHECK(cudaFreeHost(pinned));
  CUDA_CHECK(cudaFree(managed));
}

TEST_CASE("symbols are copied both ways") {
  lab::need_device();
  int value = 6;
  CUDA_CHECK(cudaMemcpyToSymbol(factor, &value, sizeof value));
  multiply<<<1, 1>>>(7);
  CUDA_CHECK(cudaMemcpyFromSymbol(&value, product, sizeof value));
  CHECK(value == 42);
}

TEST_CASE("bad memory calls return the runtime's errors") {
  const Zeros<char> small(1000);
  std::vector<char> host(4 << 20);
  void* memory = &host;
  CHECK(cudaMalloc(&memory, 0) == cudaSuccess);
  CHECK(memory == nullptr);
  CHECK(cudaMalloc(&memory, std::size_t{1} << 50) == cudaErrorMemoryAllocation);
  CHECK(cudaMemcpy(small.get(), host.data(), host.size(), cudaMemcpyHostToDevice) ==
        cudaErrorInvalidValue);
  CHECK(cudaMemset(small.get(), 0, host.size()) == cudaErrorInvalidValue);
  CHECK(cudaMemset(host.data(), 0, 1) == cudaErrorInvalidValue);
  CHECK(cudaFree(host.data()) == cudaErrorInvalidValue);
  CHECK(cudaFree(small.get() + 8) == cudaErrorInvalidValue);
  CUDA_CHECK(cudaMalloc(&memory, 1));
  CUDA_CHECK(cudaFree(memory));
  CHECK(cudaFree(memory) == cudaErrorInvalidValue);
  CHECK(std::string(cudaGetErrorString(cudaGetLastError())) == "invalid argument");
  CHECK(cudaGetLastError() == cudaSuccess);
}
