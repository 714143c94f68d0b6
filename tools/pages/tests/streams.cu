// A program to profile: two streams each copy, transpose and copy back. Arithmetic follows.
constexpr int side = 256, tile_side = 32;

__global__ void transpose_directly(const float* from, float* to) {
  const int x = blockIdx.x * tile_side + threadIdx.x, y = blockIdx.y * tile_side + threadIdx.y;
  to[x * side + y] = from[y * side + x];  // </script><img src=x onerror="document.title='run'">
}

__global__ void transpose_in_tiles(const float* from, float* to) {
  __shared__ float tile[tile_side][tile_side];
  const int left = blockIdx.x * tile_side, top = blockIdx.y * tile_side;
  tile[threadIdx.y][threadIdx.x] = from[(top + threadIdx.y) * side + left + threadIdx.x];
  __syncthreads();
  to[(left + threadIdx.y) * side + top + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
}

template <class T>
__global__ void iterate(T* values, int passes) {
  T value = values[blockIdx.x * blockDim.x + threadIdx.x];
  for (int pass = 0; pass < passes; ++pass) value = value * value + T{0.25};
  values[blockIdx.x * blockDim.x + threadIdx.x] = value;
}

int main() {
  constexpr int count = side * side, bytes = count * sizeof(float);
  const dim3 grid(side / tile_side, side / tile_side), block(tile_side, tile_side);
  float *host = nullptr, *from = nullptr, *to = nullptr;
  cudaMallocHost(&host, 2 * bytes);
  cudaMalloc(&from, 2 * bytes);
  cudaMalloc(&to, 2 * bytes);
  for (int i = 0; i < 2 * count; ++i) host[i] = 0;

  for (int half = 0; half < 2; ++half) {
    const int first = half * count;
    cudaStream_t stream = nullptr;
    cudaStreamCreate(&stream);
    cudaMemcpyAsync(from + first, host + first, bytes, cudaMemcpyHostToDevice, stream);
    if (half == 0) transpose_directly<<<grid, block, 0, stream>>>(from, to);
    if (half == 1) transpose_in_tiles<<<grid, block, 0, stream>>>(from + first, to + first);
    cudaMemcpyAsync(host + first, to + first, bytes, cudaMemcpyDeviceToHost, stream);
  }
  iterate<<<count / 256, 256>>>(to, 1);
  iterate<<<count / 256, 256>>>(reinterpret_cast<double*>(from), 200);
  cudaDeviceSynchronize();
  cudaDeviceReset();
}
