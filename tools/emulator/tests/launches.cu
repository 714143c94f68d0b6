#include <array>

#include "common/timer.hpp"
#include "support.cuh"

namespace {

__global__ void count(int* calls) { atomicAdd(calls, 1); }
__global__ void __launch_bounds__(64) bounded(int* calls) { atomicAdd(calls, 1); }

__global__ void with_static_shared(int* calls) {
  __shared__ volatile int room[8192];
  room[threadIdx.x] = 1;
  atomicAdd(calls, room[threadIdx.x]);
}

template <class Pack>
__global__ void deduced(Pack pack, int* out) {
  *out = sizeof pack;
}

__global__ void append(int* digits, int digit) { *digits = *digits * 10 + digit; }

}  // namespace

TEST_CASE("an illegal shape is refused and nothing runs") {
  const Zeros<int> calls(1);
  const std::array<std::array<dim3, 2>, 7> shapes{{{dim3(0), dim3(1)},
                                                   {dim3(1), dim3(0)},
                                                   {dim3(1), dim3(1025)},
                                                   {dim3(1), dim3(32, 33)},
                                                   {dim3(1), dim3(1, 1, 65)},
                                                   {dim3(1, 65536), dim3(1)},
                                                   {dim3(1U << 31), dim3(1)}}};
  const cudaError_t refusal =
      CUDART_VERSION >= 13000 ? cudaErrorInvalidValue : cudaErrorInvalidConfiguration;
  for (const auto& shape : shapes) {
    count<<<shape[0], shape[1]>>>(calls.get());
    CHECK(cudaPeekAtLastError() == refusal);
    CHECK(cudaGetLastError() == refusal);
  }
  bounded<<<1, 65>>>(calls.get());
  CHECK(cudaGetLastError() == cudaErrorInvalidValue);
  CHECK(calls.read()[0] == 0);
}

TEST_CASE("shared memory past 48 KiB must be asked for") {
  const Zeros<int> calls(1);
  count<<<1, 1, (48 << 10) + 1>>>(calls.get());
  CHECK(cudaGetLastError() == cudaErrorInvalidValue);
  with_static_shared<<<1, 1, 20 << 10>>>(calls.get());
  CHECK(cudaGetLastError() == cudaErrorInvalidValue);
  CUDA_CHECK(cudaFuncSetAttribute(count, cudaFuncAttributeMaxDynamicSharedMemorySize, 60 << 10));
  count<<<1, 1, 60 << 10>>>(calls.get());
  with_static_shared<<<1, 1, 16 << 10>>>(calls.get());
  CHECK(calls.read()[0] == 2);
}

TEST_CASE("chevrons are told from templates and shifts") {
  const Zeros<int> out(2);
  using Nested = std::array<std::array<int, 2>, 3>;
  deduced<<<(4 >> 2), sizeof(std::array<std::array<char, 1>, 1>)>>>(Nested{}, out.get());
  if (std::string("<<<").size() == 3) deduced<std::array<Nested, 2>><<<1, 1>>>({}, out.get() + 1);
  CHECK(out.read() == std::vector<int>{24, 48});
}

TEST_CASE("an event orders two streams") {
  const Zeros<int> digits(1);
  cudaStream_t first = nullptr;
  cudaStream_t second = nullptr;
  cudaEvent_t done = nullptr;
  CUDA_CHECK(cudaStreamCreate(&first));
  CUDA_CHECK(cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking));
  CUDA_CHECK(cudaEventCreate(&done));
  const lab::Stream owners[] = {lab::Stream(first), lab::Stream(second)};
  const lab::Event owner(done);
  append<<<1, 1, 0, first>>>(digits.get(), 1);
  CUDA_CHECK(cudaEventRecord(done, first));
  CUDA_CHECK(cudaStreamWaitEvent(second, done));
  append<<<1, 1, 0, second>>>(digits.get(), 2);
  CUDA_CHECK(cudaStreamSynchronize(second));
  CHECK(lab::device_ms([&] { append<<<1, 1>>>(digits.get(), 3); }) > 0);
  CHECK(digits.read()[0] == 123);
}
