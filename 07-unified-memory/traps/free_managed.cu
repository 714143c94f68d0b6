// Allocates managed memory, uses it on the host, and gives it to the wrong function to free.
// To build and run it, from this folder:
//
//   nvcc -std=c++20 -O2 -arch=native free_managed.cu -o trap
//   ./trap
#include <cstdio>
#include <cstdlib>

#include "../../common/check.hpp"
#include "../../common/program.hpp"

int main() try {
  int* values = nullptr;
  CUDA_CHECK(cudaMallocManaged(&values, 1000 * sizeof(int)));
  values[0] = 1;
  std::free(values);
  std::puts("right");
  return 0;
} catch (const std::exception& error) {
  return lab::report_failure(error);
}
