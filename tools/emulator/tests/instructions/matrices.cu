// Warp-wide matrix instructions. The floating-point operands are small whole numbers, since how a
// tensor core rounds its sums differs from one GPU to the next.
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>
#include <mma.h>

#include <type_traits>

#include "results.cuh"

namespace wmma = nvcuda::wmma;
namespace precision = wmma::experimental::precision;
using wmma::col_major;
using wmma::row_major;
using wmma::precision::tf32;

constexpr unsigned matrix_words = 4096;

// Doubles whose sums are not exact. A tensor core rounds these as fma does.
struct Fraction {};

// The words of a matrix of T. Some sums of 32-bit integers overflow.
template <class T>
std::vector<unsigned> operand(unsigned seed) {
  std::vector<unsigned> words(matrix_words);
  for (unsigned i = 0; i < matrix_words; ++i) words[i] = noise(seed * matrix_words + i);
  const auto fill = [&](auto number_for) {
    using Number = decltype(number_for(0U));
    for (unsigned i = 0; i < matrix_words * 4 / sizeof(Number); ++i) {
      const Number number = number_for(noise(seed * 4 * matrix_words + i));
      std::memcpy(reinterpret_cast<char*>(words.data()) + i * sizeof number, &number,
                  sizeof number);
    }
  };
  const auto small = [](unsigned bits) { return static_cast<float>(bits % 15) - 7; };
  if constexpr (std::is_same_v<T, Fraction>) {
    fill([](unsigned bits) { return bits / 3e9 - 0.7; });
  } else if constexpr (std::is_same_v<T, tf32>) {
    fill(small);
    for (unsigned i = 0; i < matrix_words; ++i) words[i] |= noise(i) % 0x2000;  // which are unused
  } else if constexpr (std::is_same_v<T, int>) {
    for (unsigned i = 0; i < matrix_words; i += 4) words[i] = 0x7fffff00 + words[i] % 512;
  } else if constexpr (requires {
                         requires !std::is_integral_v<T>;
                         T(1.0F);
                       }) {
    fill([&](unsigned bits) { return T(small(bits)); });
  }
  return words;
}

using Kernel = void (*)(const unsigned* a, const unsigned* b, const unsigned* c, unsigned* d);

template <class Input, class Sum>
void test(const std::string& name, Kernel kernel) {
  const Buffer<unsigned> a(operand<Input>(1)), b(operand<Input>(2)), c(operand<Sum>(3));
  const Buffer<unsigned> d(matrix_words);
  kernel<<<1, 32>>>(a.data(), b.data(), c.data(), d.data());
  emit(name, d);
}

// Writes the lane's registers, after the first half of d. Programs rely on where a fragment's
// elements are, although the manual does not say.
template <class Fragment>
__device__ void show(const Fragment& fragment, unsigned* d, int position) {
  memcpy(d + matrix_words / 2 + 512 * position + 16 * threadIdx.x, fragment.x, sizeof fragment.x);
}

template <int m, int n, int k, class Input, class Sum, class Result, class LayoutA, class LayoutB,
          bool saturate>
__global__ void multiply(const unsigned* a, const unsigned* b, const unsigned* c, unsigned* d) {
  wmma::fragment<wmma::matrix_a, m, n, k, Input, LayoutA> a_part;
  wmma::fragment<wmma::matrix_b, m, n, k, Input, LayoutB> b_part;
  wmma::fragment<wmma::accumulator, m, n, k, Sum> c_part;
  wmma::fragment<wmma::accumulator, m, n, k, Result> d_part;
  constexpr bool is_packed = k > 16;
  using Stored = std::conditional_t<is_packed, void, std::conditional_t<k == 8, float, Input>>;
  constexpr unsigned stride = is_packed ? 2 * k : 48;
  const auto layout = [](bool by_row) {
    return by_row ? wmma::mem_row_major : wmma::mem_col_major;
  };
  wmma::load_matrix_sync(a_part, reinterpret_cast<const Stored*>(a), stride);
  wmma::load_matrix_sync(b_part, reinterpret_cast<const Stored*>(b), stride);
  wmma::load_matrix_sync(c_part, reinterpret_cast<const Sum*>(c), 40,
                         layout(std::is_same_v<LayoutA, row_major>));
  if constexpr (k == 128) {
    wmma::bmma_sync(d_part, a_part, b_part, c_part);
  } else if constexpr (saturate) {
    wmma::mma_sync(d_part, a_part, b_part, c_part, true);
  } else {
    wmma::mma_sync(d_part, a_part, b_part, c_part);
  }
  wmma::store_matrix_sync(reinterpret_cast<Result*>(d), d_part, 40,
                          layout(std::is_same_v<LayoutB, row_major>));
  show(a_part, d, 0);
  show(b_part, d, 1);
  show(c_part, d, 2);
}

template <int m, int n, int k, class Input, class Sum, class Result = Sum, bool saturate = false>
void test_wmma(const std::string& types) {
  const std::string name = "wmma m" + std::to_string(m) + "n" + std::to_string(n) + "k" +
                           std::to_string(k) + " " + types;
  test<Input, Sum>(name + " row col",
                   multiply<m, n, k, Input, Sum, Result, row_major, col_major, saturate>);
  if constexpr (k <= 16) {
    test<Input, Sum>(name + " col row",
                     multiply<m, n, k, Input, Sum, Result, col_major, row_major, saturate>);
  }
}

template <int m, int n>
void test_wmma_types() {
  test_wmma<m, n, 16, __half, float>("f16 f32");
  test_wmma<m, n, 16, __half, __half>("f16 f16");
  test_wmma<m, n, 16, __half, __half, float>("f16 f16 f32");
  test_wmma<m, n, 16, __nv_bfloat16, float>("bf16");
  test_wmma<m, n, 16, signed char, int>("s8");
  test_wmma<m, n, 16, unsigned char, int, int, true>("u8 saturated");
}

// In `ptx`, %0 to %7 are the lane's registers of D, %8 to %15 of A, %16 to %19 of B, and %20 to %27
// of C. %28 is the address of a row of 16 bytes in shared memory, and the rows are a result too.
#define FOUR(kind, at) kind((at)[0]), kind((at)[1]), kind((at)[2]), kind((at)[3])
#define EIGHT(kind, at) FOUR(kind, at), FOUR(kind, (at) + 4)
#define RAW_KERNEL(name, Word, kind, ptx)                                                      \
  __global__ void name(const unsigned* a, const unsigned* b, const unsigned* c, unsigned* d) { \
    __shared__ uint4 rows[32];                                                                 \
    rows[threadIdx.x] = reinterpret_cast<const uint4*>(a)[threadIdx.x];                        \
    __syncwarp();                                                                              \
    const unsigned row = __cvta_generic_to_shared(&rows[threadIdx.x * 5 % 32]);                \
    const auto own = [](const unsigned* words) { return (Word*)words + 8 * threadIdx.x; };     \
    asm volatile(ptx ";"                                                                       \
                 : EIGHT("+" kind, own(d))                                                     \
                 : EIGHT(kind, own(a)), FOUR(kind, own(b)), EIGHT(kind, own(c)), "r"(row)      \
                 : "memory");                                                                  \
    __syncwarp();                                                                              \
    reinterpret_cast<uint4*>(d + matrix_words / 2)[threadIdx.x] = rows[threadIdx.x];           \
  }

#define MMA "mma.sync.aligned."
#define LDMATRIX "ldmatrix.sync.aligned.m8n8."
#define STMATRIX "stmatrix.sync.aligned.m8n8."
#define D2 " {%0, %1}, "
#define D4 " {%0, %1, %2, %3}, "
#define D8 " {%0, %1, %2, %3, %4, %5, %6, %7}, "
#define C2 ", {%20, %21}"
#define C4 ", {%20, %21, %22, %23}"
#define C8 ", {%20, %21, %22, %23, %24, %25, %26, %27}"
#define A1_B1 "{%8}, {%16}"
#define A2_B1 "{%8, %9}, {%16}"
#define A2_B2 "{%8, %9}, {%16, %17}"
#define A4_B2 "{%8, %9, %10, %11}, {%16, %17}"
#define A8_B4 "{%8, %9, %10, %11, %12, %13, %14, %15}, {%16, %17, %18, %19}"

// clang-format off
#define RAW_FORMS(FORM) \
  FORM(m16n8k8_f32, __half, float, MMA "m16n8k8.row.col.f32.f16.f16.f32" D4 A2_B1 C4) \
  FORM(m16n8k8_f16, __half, __half, MMA "m16n8k8.row.col.f16.f16.f16.f16" D2 A2_B1 C2) \
  FORM(m16n8k16_f32, __half, float, MMA "m16n8k16.row.col.f32.f16.f16.f32" D4 A4_B2 C4) \
  FORM(m16n8k16_f16, __half, __half, MMA "m16n8k16.row.col.f16.f16.f16.f16" D2 A4_B2 C2) \
  FORM(m16n8k8_bf16, __nv_bfloat16, float, MMA "m16n8k8.row.col.f32.bf16.bf16.f32" D4 A2_B1 C4) \
  FORM(m16n8k16_bf16, __nv_bfloat16, float, MMA "m16n8k16.row.col.f32.bf16.bf16.f32" D4 A4_B2 C4) \
  FORM(m16n8k4_tf32, tf32, float, MMA "m16n8k4.row.col.f32.tf32.tf32.f32" D4 A2_B1 C4) \
  FORM(m16n8k8_tf32, tf32, float, MMA "m16n8k8.row.col.f32.tf32.tf32.f32" D4 A4_B2 C4) \
  FORM(m16n8k32_e4m3, __nv_fp8_e4m3, float, MMA "m16n8k32.row.col.f32.e4m3.e4m3.f32" D4 A4_B2 C4) \
  FORM(m16n8k32_e5m2, __nv_fp8_e5m2, float, MMA "m16n8k32.row.col.f32.e5m2.e5m2.f32" D4 A4_B2 C4) \
  FORM(m16n8k32_e4m3_f16, __nv_fp8_e4m3, __half, MMA "m16n8k32.row.col.f16.e4m3.e4m3.f16" D2 A4_B2 C2) \
  FORM(m8n8k4_row_col, __half, float, MMA "m8n8k4.row.col.f32.f16.f16.f32" D8 A2_B2 C8) \
  FORM(m8n8k4_col_row, __half, __half, MMA "m8n8k4.col.row.f16.f16.f16.f16" D4 A2_B2 C4) \
  FORM(m8n8k4_mixed, __half, __half, MMA "m8n8k4.row.row.f32.f16.f16.f16" D8 A2_B2 C4) \
  FORM(m8n8k16_s8_u8, char, int, MMA "m8n8k16.row.col.s32.s8.u8.s32" D2 A1_B1 C2) \
  FORM(m8n8k16_saturated, char, int, MMA "m8n8k16.row.col.satfinite.s32.s8.s8.s32" D2 A1_B1 C2) \
  FORM(m16n8k16_u8_s8, char, int, MMA "m16n8k16.row.col.s32.u8.s8.s32" D4 A2_B1 C4) \
  FORM(m16n8k32_saturated, char, int, MMA "m16n8k32.row.col.satfinite.s32.s8.s8.s32" D4 A4_B2 C4) \
  FORM(m8n8k32_u4_s4, char, int, MMA "m8n8k32.row.col.s32.u4.s4.s32" D2 A1_B1 C2) \
  FORM(m16n8k32_s4, char, int, MMA "m16n8k32.row.col.s32.s4.s4.s32" D4 A2_B1 C4) \
  FORM(m16n8k64_u4_s4, char, int, MMA "m16n8k64.row.col.s32.u4.s4.s32" D4 A4_B2 C4) \
  FORM(m8n8k128_b1, char, int, MMA "m8n8k128.row.col.s32.b1.b1.s32.xor.popc" D2 A1_B1 C2) \
  FORM(m16n8k128_b1, char, int, MMA "m16n8k128.row.col.s32.b1.b1.s32.and.popc" D4 A2_B1 C4) \
  FORM(m16n8k256_b1, char, int, MMA "m16n8k256.row.col.s32.b1.b1.s32.and.popc" D4 A4_B2 C4) \
  FORM(ldmatrix_x1, char, int, LDMATRIX "x1.shared.b16 {%0}, [%28]") \
  FORM(ldmatrix_x2_trans, char, int, LDMATRIX "x2.trans.shared.b16" D2 "[%28]") \
  FORM(ldmatrix_x4, char, int, LDMATRIX "x4.shared::cta.b16" D4 "[%28]") \
  FORM(stmatrix_x1, char, int, STMATRIX "x1.shared.b16 [%28], {%20}") \
  FORM(stmatrix_x2_trans, char, int, STMATRIX "x2.trans.shared.b16 [%28]" C2) \
  FORM(stmatrix_x4, char, int, STMATRIX "x4.shared.b16 [%28]" C4) \
  FORM(movmatrix, char, int, "movmatrix.sync.aligned.m8n8.trans.b16 %0, %8")
#define DOUBLE_FORMS(FORM) \
  FORM(m8n8k4_f64, Fraction, Fraction, MMA "m8n8k4.row.col.f64.f64.f64.f64" D2 A1_B1 C2) \
  FORM(m8n8k4_f64_rz, Fraction, Fraction, MMA "m8n8k4.row.col.rz.f64.f64.f64.f64" D2 A1_B1 C2) \
  FORM(m16n8k4_f64, Fraction, Fraction, MMA "m16n8k4.row.col.f64.f64.f64.f64" D4 A2_B1 C4) \
  FORM(m16n8k8_f64, Fraction, Fraction, MMA "m16n8k8.row.col.f64.f64.f64.f64" D4 A4_B2 C4) \
  FORM(m16n8k16_f64, Fraction, Fraction, MMA "m16n8k16.row.col.f64.f64.f64.f64" D4 A8_B4 C4)
// clang-format on

#define DEFINE(name, Input, Sum, ptx) RAW_KERNEL(name, unsigned, "r", ptx)
RAW_FORMS(DEFINE)
#define DEFINE_FOR_DOUBLES(name, Input, Sum, ptx) RAW_KERNEL(name, double, "d", ptx)
DOUBLE_FORMS(DEFINE_FOR_DOUBLES)

int main() {
  test_wmma_types<16, 16>();
  test_wmma_types<32, 8>();
  test_wmma_types<8, 32>();
  test_wmma<16, 16, 8, tf32, float>("tf32");
  test_wmma<8, 8, 4, double, double>("f64");
  test_wmma<8, 8, 32, precision::s4, int>("s4");
  test_wmma<8, 8, 32, precision::u4, int>("u4");
  test_wmma<8, 8, 128, precision::b1, int>("b1");
#define TEST(name, Input, Sum, ptx) test<Input, Sum>(#name, name);
  RAW_FORMS(TEST)
  DOUBLE_FORMS(TEST)
}
