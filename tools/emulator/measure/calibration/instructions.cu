// Each sort of instruction: in one chain for its latency, and on a full card for its rate.
#include "calibration.cuh"

namespace {

// These make each thread run `repeats` of the instruction in each chain.
constexpr int repeats = 4096;

template <class T, int chains, class Step>
__global__ void repeat(T* out, T start, T other, Step step) {
  T values[chains];
  for (int i = 0; i < chains; ++i) values[i] = start + T(threadIdx.x % 7 + i);
  other += T(threadIdx.x % 3);
#pragma unroll 1
  for (int turn = 0; turn < repeats / 32; ++turn) {
#pragma unroll
    for (int i = 0; i < 32 * chains; ++i) step(values[i % chains], other);
  }
  for (int i = 1; i < chains; ++i) values[0] += values[i];
  out[threadIdx.x] = values[0];
}

template <class T, class Step>
void measure_instruction(const char* name, T start, T other, Step step) {
  const Array<T> out(1024);
  measure(name, "latency", [&] { repeat<T, 1><<<1, 32>>>(out, start, other, step); });
  measure(name, "rate",
          [&] { repeat<T, 4><<<multiprocessors(), 1024>>>(out, start, other, step); });
}

template <int chains>
__global__ void multiply_matrices(float* out, unsigned factors) {
  float sums[chains][4] = {};
#pragma unroll 8
  for (int turn = 0; turn < repeats; ++turn) {
    for (auto& c : sums) {
#if __CUDA_ARCH__ >= 800
      asm volatile(
          "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %4, %4, %4}, "
          "{%4, %4}, {%0, %1, %2, %3};"
          : "+f"(c[0]), "+f"(c[1]), "+f"(c[2]), "+f"(c[3])
          : "r"(factors));
#else
      for (int half = 0; half < 2; ++half) {
        asm volatile(
            "mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %4}, {%4}, "
            "{%0, %1, %2, %3};"
            : "+f"(c[0]), "+f"(c[1]), "+f"(c[2]), "+f"(c[3])
            : "r"(factors));
      }
#endif
    }
  }
  for (const auto& c : sums) out[threadIdx.x] += c[0] + c[1] + c[2] + c[3];
}

// A turn is a product, a comparison and a branch, each of which waits for the one before.
__global__ void loop(unsigned* out, unsigned last) {
  unsigned x = threadIdx.x / 1024 + 1, turns = 0;
#pragma unroll 1
  for (; x != last; ++turns) x *= 5;
  out[threadIdx.x] = turns;
}

// Each instruction is fetched from memory, since it runs only once.
__global__ void straight_line(float* out, float x) {
  float values[4] = {x, x + 1, x + 2, x + 3};
#pragma unroll
  for (int i = 0; i < repeats; ++i)
    asm volatile("fma.rn.f32 %0, %0, %0, %0;" : "+f"(values[i % 4]));
  out[threadIdx.x] = values[0] + values[1] + values[2] + values[3];
}

}  // namespace

#define FORM(T, constraint, name, start, other, text)                    \
  measure_instruction<T>(name, start, other, [] __device__(T & a, T b) { \
    asm volatile(text : "+" constraint(a) : constraint(b));              \
  })
#define FLOAT(name, text) FORM(float, "f", name, 1.5F, 1.25F, text)
#define DOUBLE(name, text) FORM(double, "d", name, 1.5, 1.25, text)
#define INTEGER(name, text) FORM(unsigned, "r", name, 12345U, 1000003U, text)
#define LONG(name, text) FORM(unsigned long long, "l", name, 1ULL << 60, (1ULL << 33) + 1, text)

FAMILY(instructions) {
  FLOAT("float", "fma.rn.f32 %0, %0, %1, %1;");
  FLOAT("special", "rsqrt.approx.ftz.f32 %0, %0;");
  FLOAT("approximation", "ex2.approx.f32 %0, %0;");
  FLOAT("rounding", "cvt.rni.f32.f32 %0, %0; add.f32 %0, %0, %1;");
  FLOAT("float_division", "div.rn.f32 %0, %1, %0;");
  FLOAT("float_root", "sqrt.rn.f32 %0, %0;");
  FLOAT("float_reciprocal", "rcp.rn.f32 %0, %0;");
  FLOAT("double_conversion",
        "{ .reg .f64 d; .reg .b32 low, high; cvt.f64.f32 d, %0; mov.b64 {low, high}, d; mov.b32 "
        "%0, high; }");
  DOUBLE("double", "fma.rn.f64 %0, %0, %1, %1;");
  DOUBLE("double_division", "div.rn.f64 %0, %1, %0;");
  DOUBLE("double_root", "sqrt.rn.f64 %0, %0;");
  INTEGER("half", "fma.rn.f16x2 %0, %0, %1, %1;");
  INTEGER("logic", "shf.l.wrap.b32 %0, %0, %1, %0;");
  INTEGER("product", "mad.lo.u32 %0, %0, %0, %1;");
  INTEGER("division", "{ .reg .u32 d; or.b32 d, %0, 1; div.u32 %0, %1, d; }");
  INTEGER("division_by_invariant", "{ .reg .u32 n; not.b32 n, %0; div.u32 %0, n, %1; }");
  INTEGER("shuffle", "shfl.sync.idx.b32 %0, %0, %1, 31, 0xffffffff;");
  INTEGER("vote",
          "{ .reg .pred p; setp.lt.u32 p, %0, %1; vote.sync.ballot.b32 %0, p, 0xffffffff; }");
  INTEGER("barrier", "bar.sync 0;");
  LONG("long_product", "mul.lo.u64 %0, %0, %0;");
  LONG("long_division", "{ .reg .u64 n; not.b64 n, %0; rem.u64 %0, n, %1; }");

  const Array<float> out(1024);
  measure("tensor", "latency", [&] { multiply_matrices<1><<<1, 32>>>(out, 0); });
  measure("tensor", "rate", [&] { multiply_matrices<4><<<multiprocessors(), 1024>>>(out, 0); });
  unsigned last = 1;
  for (int i = 0; i < repeats; ++i) last *= 5;
  measure("branch", "latency", [&] { loop<<<1, 32>>>(out.as<unsigned>(), last); });
  measure("fetch", "latency", [&] { straight_line<<<1, 32>>>(out, 0); });
}
