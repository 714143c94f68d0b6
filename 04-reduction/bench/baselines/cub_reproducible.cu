// CUB's sum that gives the same bits on every GPU. Unlike `exact`, it is not correctly rounded.
// It came with CCCL 3.1, which is in CUDA 13.1. CMakeLists.txt says how to use it with an older
// toolkit.
//
// It turns an infinity into NaN. It is also wrong from about 512 values a thread, which on an H100
// is past 2^29 values, because it merges the threads' accumulators without renormalizing them.
// Smaller calls would avoid that, but would slow the baseline, so this is the one call that its
// manual gives.
#include <cuda/version>

#include "steps.hpp"

#if CCCL_VERSION >= 3001000

// CUB's header brings in cuda::execution, which has no public header of its own before CCCL 3.4.
#include <cub/device/device_reduce.cuh>
#include <cuda/memory_resource>

// Left to itself, CUB allocates its temporary storage in every call. This lends it the job's.
struct LentMemory {
  void* memory;

  [[nodiscard]] void* allocate_sync(std::size_t bytes, std::size_t /*alignment*/) const {
    if (bytes > scratch_bytes) throw std::bad_alloc();
    return memory;
  }
  [[nodiscard]] void* allocate(cuda::stream_ref /*stream*/, std::size_t bytes,
                               std::size_t alignment = 1) const {
    return allocate_sync(bytes, alignment);
  }
  void deallocate_sync(void* /*memory*/, std::size_t /*bytes*/, std::size_t /*alignment*/) const {}
  void deallocate(cuda::stream_ref /*stream*/, void* /*memory*/, std::size_t /*bytes*/,
                  std::size_t /*alignment*/ = 1) const {}
  bool operator==(const LentMemory&) const = default;
};

const char* why_no_cub_reproducible() { return ""; }

void run_cub_reproducible(const Job& job) {
  auto same_bits = cuda::execution::require(cuda::execution::determinism::gpu_to_gpu);
  using Memory = cuda::std::execution::prop<cuda::mr::get_memory_resource_t, LentMemory>;
  const cuda::std::execution::env<decltype(same_bits), Memory> settings{
      same_bits, Memory{cuda::mr::get_memory_resource, LentMemory{job.scratch}}};
  CUDA_CHECK(cub::DeviceReduce::Sum(job.x, job.sum, static_cast<int>(job.n), settings));
}

#else

const char* why_no_cub_reproducible() {
  return "needs CCCL 3.1 or later: use CUDA 13.1, or set LAB_CCCL_INCLUDE_DIR";
}

void run_cub_reproducible(const Job& /*job*/) { throw std::logic_error(why_no_cub_reproducible()); }

#endif
