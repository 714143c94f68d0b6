#include "support.cuh"

namespace {

__global__ void append(int* digits, int digit) { *digits = *digits * 10 + digit; }

__global__ void child(int* digits) {
  *digits = *digits * 10 + 2;
  append<<<1, 1, 0, cudaStreamTailLaunch>>>(digits, 3);
}

__global__ void parent(int* digits) {
  *digits = 1;
  append<<<1, 1, 0, cudaStreamTailLaunch>>>(digits, 4);
  append<<<1, 1, 0, cudaStreamTailLaunch>>>(digits, 5);
  child<<<1, 1, 0, cudaStreamFireAndForget>>>(digits);
}

__global__ void count(int* calls) { atomicAdd(calls, 1); }

// Tail launches cannot start before this ends, so all of them are pending at once.
__global__ void flood(int* tally, int launches) {
  for (int i = 0; i < launches; ++i) {
    count<<<1, 1, 0, cudaStreamTailLaunch>>>(&tally[0]);
    if (cudaGetLastError() == cudaErrorLaunchPendingCountExceeded) ++tally[1];
  }
}

__global__ void one_bad_launch(int* errors) {
  if (threadIdx.x == 0) count<<<1, 2000>>>(errors);
  __syncthreads();
  errors[threadIdx.x] = cudaGetLastError();
}

}  // namespace

TEST_CASE("tail launches wait for all the children, and keep their order") {
  const Zeros<int> digits(1);
  parent<<<1, 1>>>(digits.get());
  CHECK(digits.read()[0] == 12345);
}

TEST_CASE("a launch beyond the pool fails until the pool is raised") {
  const Zeros<int> tally(4);
  flood<<<1, 1>>>(tally.get(), 3000);
  const std::vector<int> counts = tally.read();
  CHECK(counts[0] == doctest::Approx(2048).epsilon(0.01));
  CHECK(counts[0] + counts[1] == 3000);
  CUDA_CHECK(cudaDeviceSetLimit(cudaLimitDevRuntimePendingLaunchCount, 4096));
  flood<<<1, 1>>>(tally.get() + 2, 3000);
  CHECK(tally.read()[2] == 3000);
}

TEST_CASE("only the launching thread sees a failed launch") {
  const Zeros<int> errors(2);
  one_bad_launch<<<1, 2>>>(errors.get());
  CHECK(errors.read() == std::vector<int>{cudaErrorInvalidConfiguration, cudaSuccess});
}
