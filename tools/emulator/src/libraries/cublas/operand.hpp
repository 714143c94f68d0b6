// The matrices, vectors and scalars that a call is given. Reading or writing one checks its bounds
// and tells the observers, so a routine has only its arithmetic to do, on plain Eigen matrices.
#pragma once

// GCC 12 sees faults in its own AVX-512 header, which Eigen uses.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wuninitialized"
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#include <Eigen/Core>
#pragma GCC diagnostic pop

#include "libraries/cublas/call.hpp"

namespace emulator::cublas {

template <class Number>
using Dense = Eigen::Matrix<Number, Eigen::Dynamic, Eigen::Dynamic>;

// A pointer that knows the type of its numbers.
struct Numbers {
  Numbers() = default;
  Numbers(const void* pointer, cudaDataType type)
      : address(runtime::address_of(pointer)), type(type) {}
  Numbers(const __half* pointer) : Numbers(pointer, CUDA_R_16F) {}
  Numbers(const float* pointer) : Numbers(pointer, CUDA_R_32F) {}
  Numbers(const double* pointer) : Numbers(pointer, CUDA_R_64F) {}
  Numbers(const int* pointer) : Numbers(pointer, CUDA_R_32I) {}
  Numbers(const std::int64_t* pointer) : Numbers(pointer, CUDA_R_64I) {}

  // Stops the program for a type that the emulator lacks, such as a complex one.
  [[nodiscard]] Index element_bytes() const;

  std::uint64_t address = 0;
  cudaDataType type = CUDA_R_32F;
};

// Numbers that are stored column after column.
struct Operand {
  enum class Kind : std::uint8_t { matrix, vector, device_scalar, host_result };

  Kind kind = Kind::matrix;
  const char* name = "";  // as the manual has it
  Numbers numbers;
  Index rows = 0;  // as it is stored
  Index columns = 0;
  Index ld = 0;  // from one column to the next. If it is negative, the last column is stored first
  bool is_transposed = false;                     // the routine sees it so
  cublasFillMode_t part = CUBLAS_FILL_MODE_FULL;  // the rest is not touched, and reads as 0
  bool has_diagonal = true;
};

// A matrix that has these rows and columns once `operation` has been applied.
Operand matrix(const char* name, Numbers numbers, Index rows, Index columns, Index ld,
               cublasOperation_t operation = CUBLAS_OP_N);
// It is read as one column.
Operand vector(const char* name, Numbers numbers, Index count, Index increment);

// These throw an ApiError unless the operand lies inside an allocation.
void check_bounds(const Work& work, const Operand& operand);
template <class Number = double>
Dense<Number> read(Work& work, const Operand& operand);
template <class Number = double>
void write(Work& work, const Operand& operand, std::type_identity_t<Dense<Number>> values);

// An operand that is multiplied by 0 is not read, so it need not have been set.
template <class Number>
Dense<Number> read_times(Work& work, Number factor, const Operand& operand) {
  if (factor != 0) return factor * read<Number>(work, operand);
  return operand.is_transposed ? Dense<Number>::Zero(operand.columns, operand.rows)
                               : Dense<Number>::Zero(operand.rows, operand.columns);
}

// Such as alpha. It is read at once from the host's memory, and in the stream from the device's.
class Scalar {
 public:
  Scalar(const char* name, Numbers numbers, cublasPointerMode_t mode);
  double operator()(Work& work) const;
  [[nodiscard]] bool is_known_to_be_zero() const { return value_ == 0.0; }

 private:
  Operand operand_;
  std::optional<double> value_;
};

// Enqueues a routine that gives one number. If that goes to the host, waits for it.
void enqueue_for_result(const cublasContext& context, Numbers result,
                        const std::function<double(Work&)>& compute);

// One operand for each member of a batch.
struct Batch {
  Operand first;
  Index stride = 0;        // in elements
  bool is_listed = false;  // the address is that of an array of pointers, on the device

  [[nodiscard]] Operand at(Work& work, Index member) const;
};

// A matrix or vector as a call gives it, before its shape has been checked.
struct Argument {
  Numbers numbers;
  Index ld;  // or a vector's increment
  Index stride = 0;
  bool is_listed = false;

  [[nodiscard]] Batch batch_of(const Operand& first) const { return {first, stride, is_listed}; }
};

inline Argument listed(const void* const pointers[], Index ld, cudaDataType type) {
  return {{static_cast<const void*>(pointers), type}, ld, 0, true};
}
template <class Number>
Argument listed(Number* const pointers[], Index ld) {
  return listed(reinterpret_cast<const void* const*>(pointers), ld,
                Numbers(static_cast<Number*>(nullptr)).type);
}

}  // namespace emulator::cublas
