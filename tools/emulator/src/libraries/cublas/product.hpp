// D = f(alpha A B + beta C + bias), for each member of a batch. Every form of gemm and gemv, and
// cublasLtMatmul, comes to this.
#pragma once

#include "libraries/cublas/operand.hpp"

namespace emulator::cublas {

enum class Activation : std::uint8_t { none, relu, gelu };

struct Product {
  Scalar alpha, beta;
  Batch a, b, c, d;
  Index count = 1;
  cublasComputeType_t compute = CUBLAS_COMPUTE_32F;
  std::optional<Batch> bias;  // which is added to each column
  Activation activation = Activation::none;
};

// The type of alpha and beta, and the other way round for the routines that have one type.
cudaDataType scale_type_of(cublasComputeType_t compute);
cublasComputeType_t compute_type_of(cudaDataType type);
// Fails the call unless cuBLAS can multiply these types in this way.
void require_types(cublasComputeType_t compute, cudaDataType a, cudaDataType b, cudaDataType c);

void enqueue(cudaStream_t stream, const Product& product);

// On all the machine's workers, with a result that does not depend on how many there are.
template <class Number>
Dense<Number> multiply(const Dense<Number>& a, const Dense<Number>& b);

}  // namespace emulator::cublas
