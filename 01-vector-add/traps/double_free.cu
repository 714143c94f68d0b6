// A trap: one allocation is freed twice. README.md explains it. From this folder:
//
//   nvcc -std=c++20 -O2 -arch=native -lineinfo double_free.cu -o trap
//   ./trap
#include "../../common/check.hpp"
#include "../../common/program.hpp"

int main() try {
  float* front = nullptr;
  CUDA_CHECK(cudaMalloc(&front, 1024));
  float* back = front;  // a second name for the same memory
  CUDA_CHECK(cudaMemset(back, 0, 1024));

  CUDA_CHECK(cudaFree(front));
  CUDA_CHECK(cudaFree(back));
  std::puts("Every call succeeded, which is right.");
  return 0;
} catch (const std::exception& error) {
  return lab::report_failure(error);
}
