// Every CUDA call returns a status, and a program that ignores it computes on after a failure.
#pragma once

#include <cuda_runtime.h>

#include <stdexcept>
#include <string>

namespace lab {

// The user's mistake, not the program's: it ends the run with status 2.
struct BadInput : std::runtime_error {
  using std::runtime_error::runtime_error;
};

inline std::string describe_failure(const std::string& cause, const char* call, const char* file,
                                    int line) {
  return std::string(file) + ":" + std::to_string(line) + ": " + call + " failed: " + cause;
}

struct CudaError : std::runtime_error {
  CudaError(cudaError_t status, const char* call, const char* file, int line)
      : std::runtime_error(describe_failure(cudaGetErrorString(status), call, file, line)),
        status(status) {}
  cudaError_t status;
};

inline void check(cudaError_t status, const char* call, const char* file, int line) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // Clears the error, or the check of the next launch would find it again.
  throw CudaError(status, call, file, line);
}

}  // namespace lab

// A launch returns nothing, so follow each one with CUDA_CHECK(cudaGetLastError()). That finds a
// launch that was refused. A fault inside the kernel shows at the next call that waits for it.
#define CUDA_CHECK(call) ::lab::check((call), #call, __FILE__, __LINE__)
