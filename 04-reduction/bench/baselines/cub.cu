#include <cub/device/device_reduce.cuh>

#include "steps.hpp"

void run_cub(const Job& job) {
  std::size_t bytes = scratch_bytes;
  // CUB counts in the type that it is given, and 32 bits are its faster choice.
  if (job.n < std::size_t{1} << 31) {
    CUDA_CHECK(cub::DeviceReduce::Sum(job.scratch, bytes, job.x, job.sum, static_cast<int>(job.n)));
  } else {
    CUDA_CHECK(cub::DeviceReduce::Sum(job.scratch, bytes, job.x, job.sum, job.n));
  }
}
