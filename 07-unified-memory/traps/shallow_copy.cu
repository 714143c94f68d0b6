// Copies a record to the device, but not the array that it points to.
// To build and run it, from this folder:
//
//   nvcc -std=c++20 -O2 -arch=native shallow_copy.cu -o trap
//   ./trap
#include <cstdint>
#include <cstdio>

#include "../../common/check.hpp"
#include "../../common/compare.hpp"
#include "../../common/grid.hpp"
#include "../../common/program.hpp"
#include "../steps/total_records.cuh"

int main() try {
  std::int64_t* values = nullptr;
  values = new std::int64_t[3];
  for (int i = 0; i < 3; ++i) values[i] = i + 1;
  Record record{values, 3, 0};

  Record* on_device = nullptr;
  CUDA_CHECK(cudaMalloc(&on_device, sizeof record));
  CUDA_CHECK(cudaMemcpy(on_device, &record, sizeof record, cudaMemcpyHostToDevice));
  total_records<<<1, 256>>>(on_device);
  CUDA_CHECK(cudaGetLastError());
  CUDA_CHECK(cudaMemcpy(&record, on_device, sizeof record, cudaMemcpyDeviceToHost));
  CUDA_CHECK(cudaFree(on_device));
  delete[] values;

  if (!lab::matches<std::int64_t>(record.total, 6)) return 1;
  std::puts("right");
  if (lab::device_attribute(cudaDevAttrPageableMemoryAccess) != 0) {
    std::puts("This device can reach pageable memory (HMM or ATS), which hides the bug.");
  }
  return 0;
} catch (const std::exception& error) {
  return lab::report_failure(error);
}
