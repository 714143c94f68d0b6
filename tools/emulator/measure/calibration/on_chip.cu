// Shared and constant memory, and hits in the L1 cache.
#include "calibration.cuh"

namespace {

constexpr int repeats = 4096;
constexpr int words = 4096;

__constant__ unsigned constants[words];

enum Place { shared, l1, constant };

template <Place place>
__device__ const char* memory_in(const unsigned* zeros, unsigned zero) {
  __shared__ unsigned own[words];
  if (place == shared) {
    for (int i = threadIdx.x; i < words; i += blockDim.x) own[i] = zero;
    __syncthreads();
  }
  return reinterpret_cast<const char*>(place == shared ? own : place == l1 ? zeros : constants);
}

__device__ unsigned word_at(const char* place) { return *reinterpret_cast<const unsigned*>(place); }

// Memory holds zeros, so each load's address depends on the one before, by one addition, but is
// always the same.
template <Place place>
__global__ void chase(const unsigned* zeros, unsigned* out, unsigned zero) {
  const char* at = memory_in<place>(zeros, zero) + threadIdx.x * zero;
#pragma unroll 16
  for (int turn = 0; turn < repeats; ++turn) at += word_at(at);
  *out = word_at(at);
}

template <Place place, int multiply_adds = 1>
__global__ void load(const unsigned* zeros, float* out, unsigned zero, int lane_stride) {
  const char* at = memory_in<place>(zeros, zero) + threadIdx.x % 32 * 4 * lane_stride;
  float sums[4] = {};
#pragma unroll 1
  for (int turn = 0; turn < repeats; turn += 32, at += zero) {
#pragma unroll
    for (int i = 0; i < 32; ++i) {
      const float value = __uint_as_float(word_at(at + (place == constant ? 8 : 128) * i));
      for (int j = 0; j < multiply_adds; ++j)
        sums[(i + j) % 4] = fmaf(sums[(i + j) % 4], 0.5F, value);
    }
  }
  out[threadIdx.x] = sums[0] + sums[1] + sums[2] + sums[3];
}

template <class T>
__global__ void update_shared(T* out, int lane_stride, T step) {
  __shared__ T own[32 * 32];
  own[threadIdx.x] = 0;
  __syncthreads();
#pragma unroll 8
  for (int turn = 0; turn < repeats / 8; ++turn)
    atomicAdd(&own[threadIdx.x / 32 * 32 + threadIdx.x % 32 * lane_stride], step);
  __syncthreads();
  out[threadIdx.x] = own[threadIdx.x];
}

}  // namespace

FAMILY(on_chip) {
  const Array<unsigned> zeros(2 * words);
  const Array<float> out(1024);
  const int all = multiprocessors();
  unsigned* const result = out.as<unsigned>();
  measure("shared", "latency", [&] { chase<shared><<<1, 32>>>(zeros, result, 0); });
  measure("shared", "rate", [&] { load<shared><<<all, 1024>>>(zeros, out, 0, 1); });
  measure("shared", "beside-arithmetic", [&] { load<shared, 3><<<all, 1024>>>(zeros, out, 0, 1); });
  measure("l1", "latency", [&] { chase<l1><<<1, 32>>>(zeros, result, 0); });
  measure("l1", "rate", [&] { load<l1><<<all, 1024>>>(zeros, out, 0, 1); });
  measure("l1", "32-lines", [&] { load<l1><<<all, 1024>>>(zeros, out, 0, 33); });
  measure("constant", "latency", [&] { chase<constant><<<1, 32>>>(zeros, result, 0); });
  measure("constant", "32-addresses", [&] { load<constant><<<all, 1024>>>(zeros, out, 0, 1); });
  for (const int stride : {0, 1}) {
    const char* method = stride == 0 ? "one-address" : "rate";
    measure("shared-atomic", method,
            [&] { update_shared<<<all, 1024>>>(out.as<unsigned>(), stride, 3U); });
    measure("shared-float-atomic", method,
            [&] { update_shared<float><<<all, 1024>>>(out, stride, 3.0F); });
  }
}
