// What every function of cuBLAS has in common. It checks its arguments at once, and then computes
// as work in the handle's stream:
//
//   return blas_call(name, [&] {
//     require_size("n", n);
//     enqueue(context_of(handle).stream, [=](Work& work) { write(work, y, read(work, x)); });
//   });
//
// tests/libraries/statuses.txt records which arguments the real library refuses.
#pragma once

#include <cublas_v2.h>

#include <functional>

#include "runtime/stream.hpp"

struct cublasContext {
  cudaStream_t stream = nullptr;
  cublasPointerMode_t pointer_mode = CUBLAS_POINTER_MODE_HOST;
  cublasMath_t math_mode = CUBLAS_DEFAULT_MATH;
  cublasAtomicsMode_t atomics_mode = CUBLAS_ATOMICS_NOT_ALLOWED;
};

namespace emulator::cublas {

using Index = std::int64_t;

// Thrown inside a call.
struct Refusal {
  cublasStatus_t status;
  std::string reason;
  std::string fix;
  bool is_misuse = false;  // a bug even if the program reads the status
};

// Runs `body` under the lock. An error of the runtime's, such as a kernel's fault, gives
// CUBLAS_STATUS_EXECUTION_FAILED.
cublasStatus_t blas_call(const char* name, runtime::CallBody body);

[[noreturn]] void refuse_as_unsupported(std::string reason, std::string fix = "");
// These fail with CUBLAS_STATUS_INVALID_VALUE.
[[noreturn]] void refuse(std::string reason, std::string fix = "");
void require_size(const char* name, Index size);
void require_pointer(const char* name, const void* pointer);

cublasStatus_t create_handle(const char* name, cublasHandle_t* handle);
cublasStatus_t destroy_handle(const char* name, cublasHandle_t handle);
cublasContext& context_of(cublasHandle_t handle);

// `compute` may throw an ApiError for a bad address. That is reported, and fails the work as it
// would fail a kernel.
WorkPointer enqueue(cudaStream_t stream, std::function<void(Work&)> compute);

// Each routine has a form for 32-bit and one for 64-bit sizes, and most have those for float and
// for double. `define` gets the letter in the name, the number's type, the size's type and the
// suffix.
#define FOR_EACH_SIZE_TYPE(define, letter, Number) \
  define(letter, Number, int, ) define(letter, Number, int64_t, _64)
#define FOR_EACH_FORM(define) \
  FOR_EACH_SIZE_TYPE(define, S, float) FOR_EACH_SIZE_TYPE(define, D, double)

}  // namespace emulator::cublas
