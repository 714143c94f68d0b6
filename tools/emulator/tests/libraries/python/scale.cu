// The library that docs/nvcc-emu.md calls from Python.
// excerpt: library
__global__ void scale_kernel(float* x, float factor, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) x[i] *= factor;
}

// Scales an array of the host's. Returns 0, or CUDA's number for the error.
extern "C" int scale(float* host_x, float factor, int n) {
  float* x = nullptr;
  cudaMalloc(&x, n * sizeof(float));
  cudaMemcpy(x, host_x, n * sizeof(float), cudaMemcpyHostToDevice);
  scale_kernel<<<n / 256 + 1, 256>>>(x, factor, n);
  cudaMemcpy(host_x, x, n * sizeof(float), cudaMemcpyDeviceToHost);
  cudaFree(x);
  return cudaGetLastError();
}
// end excerpt
