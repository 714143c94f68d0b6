// The whole job, from ordinary host memory and back: copy in, add, copy out.
#include "vector_add.hpp"

void add_pageable(const HostJob& job) {
  const std::size_t bytes = job.n * sizeof(float);
  CUDA_CHECK(cudaMemcpy(job.device_a, job.a, bytes, cudaMemcpyHostToDevice));
  CUDA_CHECK(cudaMemcpy(job.device_b, job.b, bytes, cudaMemcpyHostToDevice));
  add_vectorized(job.device_a, job.device_b, job.device_c, job.n);
  // This copy waits for the kernel.
  CUDA_CHECK(cudaMemcpy(job.c, job.device_c, bytes, cudaMemcpyDeviceToHost));
}
