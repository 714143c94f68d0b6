// Level 3 of BLAS: gemm in all its forms. And geam, with which programs transpose.
#include "libraries/cublas/product.hpp"
#include "support/text.hpp"

namespace emulator::cublas {
namespace {

// What every form of gemm starts with.
struct Gemm {
  const char* name;
  cublasHandle_t handle;
  cublasOperation_t operation_a, operation_b;
  Index m, n, k;
};

cublasComputeType_t with_math_mode(cublasComputeType_t compute, cublasMath_t mode) {
  const unsigned kind = mode & 7;
  const bool allows_less = kind == CUBLAS_TF32_TENSOR_OP_MATH || kind == CUBLAS_TENSOR_OP_MATH;
  return compute == CUBLAS_COMPUTE_32F && allows_less ? CUBLAS_COMPUTE_32F_FAST_TF32 : compute;
}

// An algorithm is only a hint, but it must be one of the header's.
bool is_algorithm(int number) {
  constexpr int automatic = 999;
  return (number >= CUBLAS_GEMM_DEFAULT && number <= CUBLAS_GEMM_ALGO23) ||
         (number >= CUBLAS_GEMM_DEFAULT_TENSOR_OP && number <= CUBLAS_GEMM_ALGO15_TENSOR_OP) ||
         number == automatic;
}

cublasStatus_t gemm(const Gemm& g, const void* alpha, const Argument& a, const Argument& b,
                    const void* beta, const Argument& c, Index count, cublasComputeType_t compute,
                    cublasGemmAlgo_t algorithm = CUBLAS_GEMM_DEFAULT) {
  return blas_call(g.name, [&] {
    const cublasContext& context = context_of(g.handle);
    const Batch as = a.batch_of(matrix("A", a.numbers, g.m, g.k, a.ld, g.operation_a));
    const Batch bs = b.batch_of(matrix("B", b.numbers, g.k, g.n, b.ld, g.operation_b));
    const Batch cs = c.batch_of(matrix("C", c.numbers, g.m, g.n, c.ld));
    require_size("batchCount", count);
    if (!is_algorithm(algorithm)) refuse("there is no such algorithm");
    require_types(compute, a.numbers.type, b.numbers.type, c.numbers.type);
    if (g.m == 0 || g.n == 0 || count == 0) return;
    const cudaDataType scale = scale_type_of(compute);
    enqueue(context.stream, Product{{"alpha", {alpha, scale}, context.pointer_mode},
                                    {"beta", {beta, scale}, context.pointer_mode},
                                    as,
                                    bs,
                                    cs,
                                    cs,
                                    count,
                                    with_math_mode(compute, context.math_mode)});
  });
}

// The forms that have one type throughout.
cublasStatus_t gemm(const Gemm& g, const void* alpha, const Argument& a, const Argument& b,
                    const void* beta, const Argument& c, Index count = 1) {
  return gemm(g, alpha, a, b, beta, c, count, compute_type_of(c.numbers.type));
}

// C = alpha A + beta B.
cublasStatus_t geam(const Gemm& g, Numbers given_alpha, const Argument& given_a, Numbers given_beta,
                    const Argument& given_b, const Argument& given_c) {
  return blas_call(g.name, [&] {
    const cublasContext& context = context_of(g.handle);
    const Operand a = matrix("A", given_a.numbers, g.m, g.n, given_a.ld, g.operation_a);
    const Operand b = matrix("B", given_b.numbers, g.m, g.n, given_b.ld, g.operation_b);
    const Operand c = matrix("C", given_c.numbers, g.m, g.n, given_c.ld);
    for (const Operand& input : {a, b}) {
      if (input.numbers.address == c.numbers.address && (input.is_transposed || input.ld != c.ld)) {
        refuse(fmt::format("{} and C are the same array, but are not laid out alike", input.name),
               "transpose into another array");
      }
    }
    if (g.m == 0 || g.n == 0) return;
    const Scalar alpha("alpha", given_alpha, context.pointer_mode);
    const Scalar beta("beta", given_beta, context.pointer_mode);
    enqueue(context.stream, [=](Work& work) {
      check_bounds(work, c);
      const Dense<double> first = read_times(work, alpha(work), a);
      write(work, c, first + read_times(work, beta(work), b));
    });
  });
}

}  // namespace
}  // namespace emulator::cublas

using namespace emulator::cublas;

#define GEMM_PARAMETERS(Size) \
  cublasHandle_t h, cublasOperation_t op_a, cublasOperation_t op_b, Size m, Size n, Size k
#define GEMM(name) {name, h, op_a, op_b, m, n, k}

#define GEMMS(letter, Number, Size, suffix, version)                                             \
  cublasStatus_t cublas##letter##gemm##version##suffix(                                          \
      GEMM_PARAMETERS(Size), const Number* alpha, const Number* a, Size lda, const Number* b,    \
      Size ldb, const Number* beta, Number* c, Size ldc) {                                       \
    return gemm(GEMM("cublas" #letter "gemm"), alpha, {a, lda}, {b, ldb}, beta, {c, ldc});       \
  }                                                                                              \
  cublasStatus_t cublas##letter##gemmStridedBatched##suffix(                                     \
      GEMM_PARAMETERS(Size), const Number* alpha, const Number* a, Size lda, long long stride_a, \
      const Number* b, Size ldb, long long stride_b, const Number* beta, Number* c, Size ldc,    \
      long long stride_c, Size count) {                                                          \
    return gemm(GEMM(__func__), alpha, {a, lda, stride_a}, {b, ldb, stride_b}, beta,             \
                {c, ldc, stride_c}, count);                                                      \
  }                                                                                              \
  cublasStatus_t cublas##letter##gemmBatched##suffix(                                            \
      GEMM_PARAMETERS(Size), const Number* alpha, const Number* const a[], Size lda,             \
      const Number* const b[], Size ldb, const Number* beta, Number* const c[], Size ldc,        \
      Size count) {                                                                              \
    return gemm(GEMM(__func__), alpha, listed(a, lda), listed(b, ldb), beta, listed(c, ldc),     \
                count);                                                                          \
  }

#define LEVEL_3(letter, Number, Size, suffix)                                                \
  GEMMS(letter, Number, Size, suffix, _v2)                                                   \
  cublasStatus_t cublas##letter##geam##suffix(                                               \
      cublasHandle_t h, cublasOperation_t op_a, cublasOperation_t op_b, Size m, Size n,      \
      const Number* alpha, const Number* a, Size lda, const Number* beta, const Number* b,   \
      Size ldb, Number* c, Size ldc) {                                                       \
    return geam({__func__, h, op_a, op_b, m, n}, alpha, {a, lda}, beta, {b, ldb}, {c, ldc}); \
  }
FOR_EACH_FORM(LEVEL_3)
GEMMS(H, __half, int, , )
GEMMS(H, __half, int64_t, _64, )

#define MIXED_GEMMS(Size, suffix)                                                                  \
  cublasStatus_t cublasSgemmEx##suffix(GEMM_PARAMETERS(Size), const float* alpha, const void* a,   \
                                       cudaDataType type_a, Size lda, const void* b,               \
                                       cudaDataType type_b, Size ldb, const float* beta, void* c,  \
                                       cudaDataType type_c, Size ldc) {                            \
    return gemm(GEMM(__func__), alpha, {{a, type_a}, lda}, {{b, type_b}, ldb}, beta,               \
                {{c, type_c}, ldc}, 1, CUBLAS_COMPUTE_32F);                                        \
  }                                                                                                \
  cublasStatus_t cublasGemmEx##suffix(                                                             \
      GEMM_PARAMETERS(Size), const void* alpha, const void* a, cudaDataType type_a, Size lda,      \
      const void* b, cudaDataType type_b, Size ldb, const void* beta, void* c,                     \
      cudaDataType type_c, Size ldc, cublasComputeType_t compute, cublasGemmAlgo_t algorithm) {    \
    return gemm(GEMM(__func__), alpha, {{a, type_a}, lda}, {{b, type_b}, ldb}, beta,               \
                {{c, type_c}, ldc}, 1, compute, algorithm);                                        \
  }                                                                                                \
  cublasStatus_t cublasGemmStridedBatchedEx##suffix(                                               \
      GEMM_PARAMETERS(Size), const void* alpha, const void* a, cudaDataType type_a, Size lda,      \
      long long stride_a, const void* b, cudaDataType type_b, Size ldb, long long stride_b,        \
      const void* beta, void* c, cudaDataType type_c, Size ldc, long long stride_c, Size count,    \
      cublasComputeType_t compute, cublasGemmAlgo_t algorithm) {                                   \
    return gemm(GEMM(__func__), alpha, {{a, type_a}, lda, stride_a}, {{b, type_b}, ldb, stride_b}, \
                beta, {{c, type_c}, ldc, stride_c}, count, compute, algorithm);                    \
  }                                                                                                \
  cublasStatus_t cublasGemmBatchedEx##suffix(                                                      \
      GEMM_PARAMETERS(Size), const void* alpha, const void* const a[], cudaDataType type_a,        \
      Size lda, const void* const b[], cudaDataType type_b, Size ldb, const void* beta,            \
      void* const c[], cudaDataType type_c, Size ldc, Size count, cublasComputeType_t compute,     \
      cublasGemmAlgo_t algorithm) {                                                                \
    return gemm(GEMM(__func__), alpha, listed(a, lda, type_a), listed(b, ldb, type_b), beta,       \
                listed(c, ldc, type_c), count, compute, algorithm);                                \
  }
MIXED_GEMMS(int, )
MIXED_GEMMS(int64_t, _64)
