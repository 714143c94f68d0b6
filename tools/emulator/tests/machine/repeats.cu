// Launches that repeat, on memory that does or does not change between them.
#include <cstdio>
#include <string_view>

constexpr int n = 1 << 15;

__global__ void twice(const int* in, int* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = 2 * in[i];
}

__global__ void add_up(const int* in, int* total) {
  atomicAdd(total, in[blockIdx.x * blockDim.x + threadIdx.x]);
}

__global__ void spin(int* out) {
  for (unsigned x = out[0] + 1; x != 0;) out[threadIdx.x] = x = x * 1664525 % 4294967291;  // spins
}

int main(int, char** argv) {
  const std::string_view name = argv[1];
  int *in, *out;
  cudaMallocManaged(&in, n * sizeof(int));
  cudaMalloc(&out, n * sizeof(int));
  for (int i = 0; i < n; ++i) in[i] = 1;
  cudaMemset(out, 0, n * sizeof(int));
  cudaStream_t other;
  cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking);
  if (name == "spin") spin<<<1, 32>>>(out);
  for (int turn = 0; turn < 40; ++turn) {
    if (name == "host-writes" && turn % 13 == 0) cudaDeviceSynchronize(), in[0] += 1;
    if (name == "cleared") cudaMemset(out, 0, sizeof(int));
    if (name == "cleared" || name == "grows") {
      add_up<<<n / 256, 256>>>(in, out);
    } else {
      twice<<<n / 256, 256, 0, name == "late-race" && turn == 39 ? other : nullptr>>>(in, out);
    }
  }
  cudaDeviceSynchronize();
  int first = 0;
  cudaMemcpy(&first, out, sizeof first, cudaMemcpyDeviceToHost);
  std::printf("%d\n", first);
  cudaFree(in);
  cudaFree(out);
}
