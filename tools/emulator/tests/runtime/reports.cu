// Programs that the runtime itself has something to say about. The argument chooses one, and a
// comment with its name marks the line that the report must give. Run these on the emulator only.
#include <cuda.h>

#include <cassert>
#include <cstdio>
#include <cstdlib>
#include <string_view>

__global__ void nothing() {}
__global__ void greet() { printf("device\n"); }
__global__ void refuse() { assert(threadIdx.x == 1); }
__global__ void store(int* out) { *out = 1; }
__global__ void wait_for(volatile int* flag) {
  while (*flag == 0) {  // deadlock
  }
}
__global__ void flood() {
  for (int i = 0; i < 2049; ++i) nothing<<<1, 1, 0, cudaStreamTailLaunch>>>();  // pending-limit
}

void show(cudaError_t error) { std::puts(cudaGetErrorName(error)); }

constexpr std::size_t too_much = std::size_t{1} << 50;
int* memory;
int value;

void make_refused_calls() {
  int* none;
  show(cudaMalloc(&none, too_much));    // refused
  if (value == 0) cudaSetDevice(1);     // refused
  value = cudaHostAlloc(&none, 4, 99);  // refused
}

struct FreedLast {
  ~FreedLast() { cudaFree(memory); }
} freed_last;

int main(int, char** argv) {
  const std::string_view name = argv[1];
  int* other = nullptr;
  cudaMalloc(&memory, sizeof(int));
  cudaMemset(memory, 0, sizeof(int));

  if (name == "refused") make_refused_calls();
  if (name == "asked") cudaSetDevice(1), cudaGetLastError();
  if (name == "large-block") nothing<<<1, 2048>>>();  // large-block
  if (name == "pending-limit") flood<<<1, 1>>>();
  if (name == "deadlock") wait_for<<<1, 1>>>(memory);
  if (name == "overrun") cudaMemset(memory, 0, 8);                                 // overrun
  if (name == "direction") cudaMemcpy(&value, memory, 4, cudaMemcpyHostToDevice);  // direction
  if (name == "leak") cudaMalloc(&other, 12);                                      // leak
  if (name == "unsupported") cuInit(0);                                            // unsupported
  if (name == "double-free") {
    cudaMalloc(&other, 4);
    cudaFree(other);
    cudaFree(other);  // double-free
  }
  if (name == "consequence" || name == "crash") {
    cudaMallocManaged(&other, too_much);  // consequence crash
    if (name == "crash") *other = 1;
    store<<<1, 1>>>(other);
  }
  if (name == "unfinished") {
    greet<<<1, 1>>>();  // unfinished
    memory = nullptr;
    return 0;
  }
  if (name == "query") {
    greet<<<1, 1>>>();
    show(cudaStreamQuery(nullptr));
    show(cudaStreamQuery(nullptr));
  }
  if (name == "per-thread") {
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    greet<<<1, 1>>>();
    show(cudaStreamQuery(stream));  // unlike the legacy default stream, it holds no other up
  }
  if (name == "sticky") {
    refuse<<<1, 1>>>();
    show(cudaGetLastError());
    show(cudaDeviceSynchronize());
    show(cudaGetLastError());
    show(cudaMalloc(&other, 4));
    show(cudaDeviceReset());
    show(cudaMalloc(&memory, 4));
  }
  cudaDeviceSynchronize();
}
