// cuBLAS, in the same precisions as the steps. It stores matrices column after column, and so sees
// ours transposed. Asking it for b * a then gives the transpose of a * b, which is our c.
#include <cublas_v2.h>

#include <stdexcept>
#include <string>

#include "steps.hpp"

namespace {

void throw_if_failed(cublasStatus_t status) {
  if (status == CUBLAS_STATUS_SUCCESS) return;
  throw std::runtime_error(std::string("cuBLAS failed: ") + cublasGetStatusString(status));
}

// Made by the first call, which is not timed.
cublasHandle_t handle() {
  static const struct Owner {
    Owner() { throw_if_failed(cublasCreate(&handle)); }
    ~Owner() { cublasDestroy(handle); }
    cublasHandle_t handle = nullptr;
  } owner;
  return owner.handle;
}

constexpr float one = 1;
constexpr float zero = 0;

}  // namespace

// By default cuBLAS keeps to float here, and does not round the inputs for the tensor cores.
void run_cublas(const Job& job) {
  const auto [m, n, k] = job.shape;
  throw_if_failed(cublasSgemm(handle(), CUBLAS_OP_N, CUBLAS_OP_N, n, m, k, &one, job.b, n, job.a, k,
                              &zero, job.c, n));
}

void run_cublas_half(const Job& job) {
  const auto [m, n, k] = job.shape;
  throw_if_failed(cublasGemmEx(handle(), CUBLAS_OP_N, CUBLAS_OP_N, n, m, k, &one, job.half_b,
                               CUDA_R_16F, n, job.half_a, CUDA_R_16F, k, &zero, job.c, CUDA_R_32F,
                               n, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
}
