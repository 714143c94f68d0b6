// clean, prints cudaSuccess: an H100 fits 42 of these frames in 4096 bytes, though ptxas calls each 104
#include <cstdio>

__device__ __noinline__ unsigned descend(int depth) {
  volatile unsigned own[8];
  for (int i = 0; i < 8; ++i) own[i] = depth + i;
  unsigned sum = depth > 1 ? descend(depth - 1) : 0;
  for (int i = 0; i < 8; ++i) sum = sum * 3 + own[(i + depth) % 8];
  return sum;
}

__device__ unsigned result;
__global__ void recurse(int depth) { result = descend(depth); }

int main() {
  cudaDeviceSetLimit(cudaLimitStackSize, 4096);
  recurse<<<1, 1>>>(42);
  std::puts(cudaGetErrorName(cudaDeviceSynchronize()));
}
