// Level 2 of BLAS: a matrix and vectors.
#include "libraries/cublas/product.hpp"
#include "support/text.hpp"

namespace emulator::cublas {
namespace {

// All these routines but gemv refuse an increment of 0.
Operand stepped_vector(const char* name, Numbers numbers, Index count, Index increment) {
  if (increment == 0) refuse(fmt::format("the increment of {} is 0", name));
  return vector(name, numbers, count, increment);
}

Operand triangle(Numbers numbers, Index n, Index ld, cublasFillMode_t part,
                 cublasOperation_t operation = CUBLAS_OP_N,
                 cublasDiagType_t diagonal = CUBLAS_DIAG_NON_UNIT) {
  if (static_cast<unsigned>(part) > CUBLAS_FILL_MODE_UPPER)
    refuse("uplo is neither CUBLAS_FILL_MODE_LOWER nor _UPPER");
  if (static_cast<unsigned>(diagonal) > CUBLAS_DIAG_UNIT)
    refuse("diag is neither CUBLAS_DIAG_NON_UNIT nor _UNIT");
  Operand a = matrix("A", numbers, n, n, ld, operation);
  a.part = part;
  a.has_diagonal = diagonal == CUBLAS_DIAG_NON_UNIT;
  return a;
}

cublasStatus_t gemv(const char* name, cublasHandle_t handle, cublasOperation_t operation, Index m,
                    Index n, Numbers alpha, const Argument& a, const Argument& x, Numbers beta,
                    const Argument& y, Index count = 1) {
  return blas_call(name, [&] {
    const cublasContext& context = context_of(handle);
    require_size("batchCount", count);
    if (m <= 0 || n <= 0 || count == 0) return;
    const bool transposes = operation != CUBLAS_OP_N;
    if (transposes) std::swap(m, n);
    const Batch as =
        a.batch_of(matrix("A", a.numbers, m, n, a.ld, transposes ? CUBLAS_OP_T : CUBLAS_OP_N));
    const Batch xs = x.batch_of(vector("x", x.numbers, n, x.ld));
    const Batch ys = y.batch_of(vector("y", y.numbers, m, y.ld));
    enqueue(context.stream, Product{{"alpha", alpha, context.pointer_mode},
                                    {"beta", beta, context.pointer_mode},
                                    as,
                                    xs,
                                    ys,
                                    ys,
                                    count,
                                    compute_type_of(alpha.type)});
  });
}

cublasStatus_t symv(const char* name, cublasHandle_t handle, cublasFillMode_t part, Index n,
                    Numbers given_alpha, const Argument& given_a, const Argument& given_x,
                    Numbers given_beta, const Argument& given_y) {
  return blas_call(name, [&] {
    const cublasContext& context = context_of(handle);
    const Operand a = triangle(given_a.numbers, n, given_a.ld, part);
    const Operand x = stepped_vector("x", given_x.numbers, n, given_x.ld);
    const Operand y = stepped_vector("y", given_y.numbers, n, given_y.ld);
    if (n == 0) return;
    const Scalar alpha("alpha", given_alpha, context.pointer_mode);
    const Scalar beta("beta", given_beta, context.pointer_mode);
    enqueue(context.stream, [=](Work& work) {
      Dense<double> result = read_times(work, beta(work), y);
      if (const double scale = alpha(work); scale != 0) {
        const Dense<double> half = read(work, a);
        Dense<double> whole = half + half.transpose();
        whole.diagonal() = half.diagonal();
        result += scale * multiply(whole, read(work, x));
      }
      write(work, y, result);
    });
  });
}

// A += alpha x y^T, in all of A for ger and in one triangle for syr.
cublasStatus_t add_outer_product(const char* name, cublasHandle_t handle,
                                 std::optional<cublasFillMode_t> part, Index m, Index n,
                                 Numbers given_alpha, const Argument& given_x,
                                 const Argument& given_y, const Argument& given_a) {
  return blas_call(name, [&] {
    const cublasContext& context = context_of(handle);
    const Operand a = part ? triangle(given_a.numbers, n, given_a.ld, *part)
                           : matrix("A", given_a.numbers, m, n, given_a.ld);
    const Operand x = stepped_vector("x", given_x.numbers, m, given_x.ld);
    const Operand y = stepped_vector("y", given_y.numbers, n, given_y.ld);
    if (m == 0 || n == 0) return;
    const Scalar alpha("alpha", given_alpha, context.pointer_mode);
    enqueue(context.stream, [=](Work& work) {
      const double scale = alpha(work);
      if (scale == 0) return;
      const Dense<double> before = read(work, a), xs = read(work, x);
      write(work, a, scale * multiply<double>(xs, read(work, y).transpose()) + before);
    });
  });
}

// x = A x for trmv, and x = A^-1 x for trsv.
cublasStatus_t apply_triangle(const char* name, cublasHandle_t handle, bool solves,
                              cublasFillMode_t part, cublasOperation_t operation,
                              cublasDiagType_t diagonal, Index n, const Argument& given_a,
                              const Argument& given_x) {
  return blas_call(name, [&] {
    const cublasContext& context = context_of(handle);
    const Operand a = triangle(given_a.numbers, n, given_a.ld, part, operation, diagonal);
    const Operand x = stepped_vector("x", given_x.numbers, n, given_x.ld);
    if (n == 0) return;
    enqueue(context.stream, [=](Work& work) {
      Dense<double> values = read(work, a);
      if (!a.has_diagonal) values.diagonal().setOnes();
      Dense<double> xs = read(work, x);
      if (!solves) {
        xs = multiply(values, xs);
      } else if ((part == CUBLAS_FILL_MODE_LOWER) != a.is_transposed) {
        values.triangularView<Eigen::Lower>().solveInPlace(xs.col(0));
      } else {
        values.triangularView<Eigen::Upper>().solveInPlace(xs.col(0));
      }
      write(work, x, xs);
    });
  });
}

}  // namespace
}  // namespace emulator::cublas

using namespace emulator::cublas;

#define LEVEL_2(letter, Number, Size, suffix)                                                      \
  cublasStatus_t cublas##letter##gemv_v2##suffix(cublasHandle_t h, cublasOperation_t op, Size m,   \
                                                 Size n, const Number* alpha, const Number* a,     \
                                                 Size lda, const Number* x, Size incx,             \
                                                 const Number* beta, Number* y, Size incy) {       \
    return gemv("cublas" #letter "gemv", h, op, m, n, alpha, {a, lda}, {x, incx}, beta,            \
                {y, incy});                                                                        \
  }                                                                                                \
  cublasStatus_t cublas##letter##gemvStridedBatched##suffix(                                       \
      cublasHandle_t h, cublasOperation_t op, Size m, Size n, const Number* alpha,                 \
      const Number* a, Size lda, long long stride_a, const Number* x, Size incx,                   \
      long long stride_x, const Number* beta, Number* y, Size incy, long long stride_y,            \
      Size count) {                                                                                \
    return gemv(__func__, h, op, m, n, alpha, {a, lda, stride_a}, {x, incx, stride_x}, beta,       \
                {y, incy, stride_y}, count);                                                       \
  }                                                                                                \
  cublasStatus_t cublas##letter##gemvBatched##suffix(                                              \
      cublasHandle_t h, cublasOperation_t op, Size m, Size n, const Number* alpha,                 \
      const Number* const a[], Size lda, const Number* const x[], Size incx, const Number* beta,   \
      Number* const y[], Size incy, Size count) {                                                  \
    return gemv(__func__, h, op, m, n, alpha, listed(a, lda), listed(x, incx), beta,               \
                listed(y, incy), count);                                                           \
  }                                                                                                \
  cublasStatus_t cublas##letter##symv_v2##suffix(                                                  \
      cublasHandle_t h, cublasFillMode_t part, Size n, const Number* alpha, const Number* a,       \
      Size lda, const Number* x, Size incx, const Number* beta, Number* y, Size incy) {            \
    return symv("cublas" #letter "symv", h, part, n, alpha, {a, lda}, {x, incx}, beta, {y, incy}); \
  }                                                                                                \
  cublasStatus_t cublas##letter##ger_v2##suffix(cublasHandle_t h, Size m, Size n,                  \
                                                const Number* alpha, const Number* x, Size incx,   \
                                                const Number* y, Size incy, Number* a, Size lda) { \
    return add_outer_product("cublas" #letter "ger", h, {}, m, n, alpha, {x, incx}, {y, incy},     \
                             {a, lda});                                                            \
  }                                                                                                \
  cublasStatus_t cublas##letter##syr_v2##suffix(cublasHandle_t h, cublasFillMode_t part, Size n,   \
                                                const Number* alpha, const Number* x, Size incx,   \
                                                Number* a, Size lda) {                             \
    return add_outer_product("cublas" #letter "syr", h, part, n, n, alpha, {x, incx}, {x, incx},   \
                             {a, lda});                                                            \
  }                                                                                                \
  TRIANGULAR(letter##trmv, Number, Size, suffix, false)                                            \
  TRIANGULAR(letter##trsv, Number, Size, suffix, true)

#define TRIANGULAR(name, Number, Size, suffix, solves)                                            \
  cublasStatus_t cublas##name##_v2##suffix(                                                       \
      cublasHandle_t h, cublasFillMode_t part, cublasOperation_t op, cublasDiagType_t diagonal,   \
      Size n, const Number* a, Size lda, Number* x, Size incx) {                                  \
    return apply_triangle("cublas" #name, h, solves, part, op, diagonal, n, {a, lda}, {x, incx}); \
  }

FOR_EACH_FORM(LEVEL_2)
