// A trap: a kernel is given host memory. README.md explains it. From this folder:
//
//   nvcc -std=c++20 -O2 -arch=native -lineinfo host_pointer.cu -o trap
//   ./trap
#include <vector>

#include "../../common/compare.hpp"
#include "../../common/grid.hpp"
#include "../../common/program.hpp"

__global__ void set_ones(float* x) { x[threadIdx.x] = 1; }

int main() try {
  const unsigned n = 256;
  std::vector<float> x(n);

  set_ones<<<1, n>>>(x.data());
  CUDA_CHECK(cudaGetLastError());
  CUDA_CHECK(cudaDeviceSynchronize());

  if (!lab::matches(x, std::vector<float>(n, 1))) return 1;
  std::puts("All 256 elements are right.");
  if (lab::device_attribute(cudaDevAttrPageableMemoryAccess) != 0) {
    std::puts(
        "This device can reach pageable memory (HMM or ATS). On one that cannot, "
        "the kernel faults.");
  }
  return 0;
} catch (const std::exception& error) {
  return lab::report_failure(error);
}
