// Programs that are hard on an emulator. PROGRAM NAME runs one, and prints its seconds on the
// clock.
#include <chrono>
#include <cstdio>
#include <functional>
#include <map>
#include <string>

namespace {

__global__ void product(const float* a, const float* b, float* c, int n) {
  const int column = blockIdx.x * 16 + threadIdx.x, row = blockIdx.y * 16 + threadIdx.y;
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += a[row * n + k] * b[k * n + column];
  c[row * n + column] = sum;
}

__global__ void add_under_lock(int* lock, int* total) {
  while (atomicCAS(lock, 0, 1) != 0) continue;
  __threadfence();
  *total += 1;
  __threadfence();
  atomicExch(lock, 0);
}

__global__ void use_local_array(float* out, int count, int step) {
  float values[2048];
  for (int i = 0; i < count; ++i) values[i] = i + threadIdx.x;
  float sum = 0;
  for (int i = 0; i < count; ++i) sum += values[(i * step + threadIdx.x) % count];
  out[blockIdx.x * blockDim.x + threadIdx.x] = sum;
}

__global__ void count_up(float* values) { values[threadIdx.x] += 1; }

__global__ void allocate_and_free(int times) {
  for (int i = 0; i < times; ++i) {
    auto* memory = static_cast<volatile int*>(malloc(64));
    *memory = i;
    free(const_cast<int*>(memory));
  }
}

constexpr int side = 256, floats = side * side;
float* memory;

void launch_products(int times) {
  for (int i = 0; i < times; ++i) {
    product<<<dim3(side / 16, side / 16), dim3(16, 16)>>>(memory, memory + floats,
                                                          memory + 2 * floats, side);
  }
}

void launch_small(int times) {
  for (int i = 0; i < times; ++i) count_up<<<1, 64>>>(memory);
}

void touch_part_of_large_allocation() {
  float* large = nullptr;
  cudaMalloc(&large, std::size_t{2} << 30);
  cudaMemset(large, 0, 256);
  count_up<<<1, 64>>>(large);
  cudaFree(large);
}

}  // namespace

int main(int argc, char** argv) {
  const std::map<std::string, std::function<void()>> cases{
      {"one-launch", [] { launch_products(1); }},
      {"timing-loop", [] { launch_products(1000); }},
      {"lock",
       [] {
         add_under_lock<<<16, 128>>>(reinterpret_cast<int*>(memory),
                                     reinterpret_cast<int*>(memory) + 64);
       }},
      {"local-array", [] { use_local_array<<<64, 128>>>(memory, 2048, 7); }},
      {"small-launches", [] { launch_small(20'000); }},
      {"million-launches", [] { launch_small(1'000'000); }},
      {"million-mallocs", [] { allocate_and_free<<<8, 125>>>(1000); }},
      {"large-allocation", touch_part_of_large_allocation}};
  const auto chosen = cases.find(argc == 2 ? argv[1] : "");
  if (chosen == cases.end()) return std::fputs("there is no such case\n", stderr), 2;
  cudaMalloc(&memory, 3 * floats * sizeof(float));
  cudaMemset(memory, 0, 3 * floats * sizeof(float));
  const auto start = std::chrono::steady_clock::now();
  chosen->second();
  cudaDeviceSynchronize();
  std::printf("%f\n",
              std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  return cudaFree(memory);
}
