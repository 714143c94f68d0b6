#include "support.cuh"

namespace {

constexpr unsigned whole = ~0U;

__global__ void shuffles(double* out, int width) {
  const double mine = threadIdx.x;
  out[threadIdx.x] = __shfl_sync(whole, mine, 37, width);
  out[64 + threadIdx.x] = __shfl_up_sync(whole, mine, 3, width);
  out[128 + threadIdx.x] = __shfl_down_sync(whole, mine, 3, width);
  out[192 + threadIdx.x] = __shfl_xor_sync(whole, mine, 9, width);
}

__global__ void votes(unsigned* out) {
  const unsigned t = threadIdx.y * blockDim.x + threadIdx.x;
  int same = 0;
  const unsigned results[] = {__ballot_sync(whole, t % 2 == 0),
                              static_cast<unsigned>(__any_sync(whole, t == 5) != 0),
                              static_cast<unsigned>(__all_sync(whole, t != 5) != 0),
                              __match_any_sync(whole, t % 4),
                              __match_all_sync(whole, 8, &same),
                              __match_all_sync(whole, t / 31, &same)};
  for (int i = 0; i < 6 && t == 1; ++i) out[i] = results[i];
}

__global__ void halves_apart(int* out) {
  const int t = threadIdx.x;
  if (t < 16) {
    out[t] = __shfl_sync(0x0000ffff, t, 3);
  } else {
    out[t] = __shfl_sync(0xffff0000, t, 20) + __shfl_sync(0xffff0000, t, 21);
  }
}

__global__ void pass_along(int* out) {
  __shared__ int row[64];
  row[threadIdx.x] = threadIdx.x;
  __syncwarp();
  out[threadIdx.x] = row[threadIdx.x ^ 31];
}

__global__ void intrinsics(unsigned* out, unsigned x) {
  out[0] = __popc(x);
  out[1] = __clz(x);
  out[2] = __ffs(x);
  out[3] = __brev(x);
  out[4] = __umulhi(x, 1U << 28);
  out[5] = __float_as_uint(min(__uint_as_float(~0U), 2.0f));
}

}  // namespace

TEST_CASE("shuffles keep to their width") {
  for (const int width : {32, 16, 8}) {
    const Zeros<double> out(256);
    shuffles<<<1, 64>>>(out.get(), width);
    out.require([&](int i) {
      const int t = i % 64;
      const int place = t % width;
      if (i < 64) return t - place + 37 % width;
      if (i < 128) return place >= 3 ? t - 3 : t;
      if (i < 192) return place + 3 < width ? t + 3 : t;
      return (t ^ 9) / width <= t / width ? t ^ 9 : t;
    });
  }
}

TEST_CASE("votes and matches see the whole warp") {
  const Zeros<unsigned> out(6);
  votes<<<1, dim3(8, 4)>>>(out.get());
  CHECK(out.read() == std::vector<unsigned>{0x55555555, 1, 0, 0x22222222, whole, 0});
}

TEST_CASE("two masks in one warp work apart") {
  const Zeros<int> out(32);
  halves_apart<<<1, 32>>>(out.get());
  out.require([](int t) { return t < 16 ? 3 : 41; });
}

TEST_CASE("a warp barrier orders shared memory") {
  const Zeros<int> out(64);
  pass_along<<<1, 64>>>(out.get());
  out.require([](int t) { return t ^ 31; });
}

TEST_CASE("intrinsics give the hardware's bits") {
  const Zeros<unsigned> out(6);
  intrinsics<<<1, 1>>>(out.get(), 0xb0);
  CHECK(out.read() == std::vector<unsigned>{3, 24, 5, 0x0d000000, 0xb, 0x40000000});
}
