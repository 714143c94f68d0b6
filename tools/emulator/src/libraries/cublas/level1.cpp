// Level 1 of BLAS: vectors. The arithmetic is in double, whatever the numbers' type.
#include "libraries/cublas/operand.hpp"

namespace emulator::cublas {
namespace {

// What all of these routines are given. Those that take one vector leave y out.
struct Vectors {
  const char* name;
  cublasHandle_t handle;
  Index n;
  Numbers x;
  Index incx;
  std::optional<Numbers> y;
  Index incy = 1;

  // One vector with an increment that is not positive counts as empty.
  [[nodiscard]] Index count() const { return y || incx > 0 ? n : 0; }
  [[nodiscard]] Operand first() const { return vector("x", x, count(), incx); }
  [[nodiscard]] Operand second() const { return vector("y", y.value_or(x), count(), incy); }

  // plan(pointer mode, x, y) gives the work to do.
  template <class Plan>
  [[nodiscard]] cublasStatus_t change(Plan plan) const {
    return blas_call(name, [&] {
      const cublasContext& context = context_of(handle);
      if (count() <= 0) return;
      enqueue(context.stream, plan(context.pointer_mode, first(), second()));
    });
  }

  // The result of an empty vector is 0.
  template <class Reduce>
  [[nodiscard]] cublasStatus_t reduce(Numbers result, Reduce reduce) const {
    return blas_call(name, [&] {
      const cublasContext& context = context_of(handle);
      if (y && result.address == 0)
        throw Refusal{CUBLAS_STATUS_MAPPING_ERROR, "result is a null pointer"};
      enqueue_for_result(context, result, [reduce, v = *this](Work& work) -> double {
        if (v.count() <= 0) return 0;
        Dense<double> values = read(work, v.first());
        if (v.y) values.array() *= read(work, v.second()).array();
        return reduce(values.col(0));
      });
    });
  }
};

cublasStatus_t axpy(const Vectors& vectors, Numbers scale) {
  return vectors.change([&](cublasPointerMode_t mode, const Operand& x, const Operand& y) {
    return [=, alpha = Scalar("alpha", scale, mode)](Work& work) {
      const double a = alpha(work);
      if (a == 0) return;
      const Dense<double> xs = read(work, x);
      write(work, y, a * xs + read(work, y));
    };
  });
}

cublasStatus_t scal(const Vectors& vectors, Numbers scale) {
  return vectors.change([&](cublasPointerMode_t mode, const Operand& x, const Operand&) {
    return [=, alpha = Scalar("alpha", scale, mode)](Work& work) {
      const double a = alpha(work);
      write(work, x, a * read(work, x));
    };
  });
}

cublasStatus_t copy(const Vectors& vectors) {
  return vectors.change([&](cublasPointerMode_t, const Operand& x, const Operand& y) {
    return [=](Work& work) { write(work, y, read(work, x)); };
  });
}

cublasStatus_t swap(const Vectors& vectors) {
  return vectors.change([&](cublasPointerMode_t, const Operand& x, const Operand& y) {
    return [=](Work& work) {
      const Dense<double> xs = read(work, x);
      write(work, x, read(work, y));
      write(work, y, xs);
    };
  });
}

cublasStatus_t rot(const Vectors& vectors, Numbers cosine, Numbers sine) {
  return vectors.change([&](cublasPointerMode_t mode, const Operand& x, const Operand& y) {
    return [=, cos = Scalar("c", cosine, mode), sin = Scalar("s", sine, mode)](Work& work) {
      const double c = cos(work), s = sin(work);
      const Dense<double> xs = read(work, x), ys = read(work, y);
      write(work, x, c * xs + s * ys);
      write(work, y, c * ys + -s * xs);
    };
  });
}

using Column = Dense<double>::ColXpr;
double sum(const Column& x) { return x.sum(); }
double sum_of_sizes(const Column& x) { return x.cwiseAbs().sum(); }
double norm(const Column& x) { return x.blueNorm(); }  // which does not overflow on the way

// These count from 1, and give the first of equals.
constexpr auto size_of = [](double x) { return std::abs(x); };
double place_of_largest(const Column& x) {
  const std::span all(x.data(), x.size());
  return static_cast<double>(std::ranges::max_element(all, {}, size_of) - all.begin() + 1);
}
double place_of_smallest(const Column& x) {
  const std::span all(x.data(), x.size());
  return static_cast<double>(std::ranges::min_element(all, {}, size_of) - all.begin() + 1);
}

}  // namespace
}  // namespace emulator::cublas

using namespace emulator::cublas;

#define LEVEL_1(letter, Number, Size, suffix)                                                    \
  cublasStatus_t cublas##letter##axpy_v2##suffix(cublasHandle_t h, Size n, const Number* alpha,  \
                                                 const Number* x, Size incx, Number* y,          \
                                                 Size incy) {                                    \
    return axpy({"cublas" #letter "axpy", h, n, x, incx, y, incy}, alpha);                       \
  }                                                                                              \
  cublasStatus_t cublas##letter##scal_v2##suffix(cublasHandle_t h, Size n, const Number* alpha,  \
                                                 Number* x, Size incx) {                         \
    return scal({"cublas" #letter "scal", h, n, x, incx}, alpha);                                \
  }                                                                                              \
  cublasStatus_t cublas##letter##copy_v2##suffix(cublasHandle_t h, Size n, const Number* x,      \
                                                 Size incx, Number* y, Size incy) {              \
    return copy({"cublas" #letter "copy", h, n, x, incx, y, incy});                              \
  }                                                                                              \
  cublasStatus_t cublas##letter##swap_v2##suffix(cublasHandle_t h, Size n, Number* x, Size incx, \
                                                 Number* y, Size incy) {                         \
    return swap({"cublas" #letter "swap", h, n, x, incx, y, incy});                              \
  }                                                                                              \
  cublasStatus_t cublas##letter##rot_v2##suffix(cublasHandle_t h, Size n, Number* x, Size incx,  \
                                                Number* y, Size incy, const Number* c,           \
                                                const Number* s) {                               \
    return rot({"cublas" #letter "rot", h, n, x, incx, y, incy}, c, s);                          \
  }                                                                                              \
  cublasStatus_t cublas##letter##dot_v2##suffix(cublasHandle_t h, Size n, const Number* x,       \
                                                Size incx, const Number* y, Size incy,           \
                                                Number* result) {                                \
    return Vectors{"cublas" #letter "dot", h, n, x, incx, y, incy}.reduce(result, sum);          \
  }                                                                                              \
  REDUCTION(letter##asum, Number, Number, Size, suffix, sum_of_sizes)                            \
  REDUCTION(letter##nrm2, Number, Number, Size, suffix, norm)

#define PLACES(letter, Number, Size, suffix)                               \
  REDUCTION(I##letter##amax, Number, Size, Size, suffix, place_of_largest) \
  REDUCTION(I##letter##amin, Number, Size, Size, suffix, place_of_smallest)

#define REDUCTION(name, Number, Result, Size, suffix, function)                                  \
  cublasStatus_t cublas##name##_v2##suffix(cublasHandle_t h, Size n, const Number* x, Size incx, \
                                           Result* result) {                                     \
    return Vectors{"cublas" #name, h, n, x, incx}.reduce(result, function);                      \
  }

FOR_EACH_FORM(LEVEL_1)
FOR_EACH_SIZE_TYPE(PLACES, s, float)
FOR_EACH_SIZE_TYPE(PLACES, d, double)
