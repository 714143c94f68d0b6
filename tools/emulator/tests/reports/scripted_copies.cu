// Every thread of a block follows the script in the argument. See test_random_copies.py.
#include <cuda_awbarrier_primitives.h>
#include <cuda_pipeline.h>

#include <cstring>

constexpr int threads = 64, buffers = 4, max_letters = 128;

struct Script {
  char steps[max_letters];  // a letter and a digit for each
};

__device__ int numbers[max_letters], sums[threads];

__global__ void follow(Script script) {
  __shared__ int tile[buffers][threads];
  __shared__ __mbarrier_t barrier;
  const unsigned own = threadIdx.x;
  for (auto& buffer : tile) buffer[own] = -1;
  for (unsigned i = own; i < max_letters; i += threads) numbers[i] = static_cast<int>(i);
  if (own == 0) __mbarrier_init(&barrier, threads);
  __syncthreads();
  for (int i = 0; script.steps[i] != 0; i += 2) {
    const char step = script.steps[i];
    const int digit = script.steps[i + 1] - '0';
    if (step == 'c') __pipeline_memcpy_async(&tile[digit][own], &numbers[i], sizeof(int));
    if (step == 'g') __pipeline_commit();
    if (step == 'w') __pipeline_wait_prior(digit);
    if (step == 's') __syncthreads();
    if (step == 'o') sums[own] += tile[digit][own];
    if (step == 'm') sums[own] += tile[digit][threads - 1 - own];
    if (step == 't') __pipeline_arrive_on(&barrier);
    if (step == 't' || step == 'b') {
      const __mbarrier_token_t token = __mbarrier_arrive(&barrier);
      while (!__mbarrier_test_wait(&barrier, token)) {
      }
    }
  }
}

int main(int, char** argv) {
  Script script{};
  std::strncpy(script.steps, argv[1], max_letters - 1);
  follow<<<1, threads>>>(script);
  return cudaDeviceSynchronize();
}
