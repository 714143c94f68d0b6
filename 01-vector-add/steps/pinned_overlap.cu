// The device can fetch pinned memory by itself, while the host moves on. With the job cut into
// pieces on several streams, one piece is on its way out while the next is on its way in.
#include <algorithm>
#include <array>

#include "common/owners.hpp"
#include "vector_add.hpp"

namespace {

// Long enough to hide the cost of starting a copy; a multiple of 4, so that pieces stay aligned.
constexpr std::size_t piece_size = std::size_t{1} << 22;

}  // namespace

void add_pinned_overlap(const HostJob& job) {
  std::array<lab::Stream, 3> streams;  // so that three pieces can be at different stages
  for (lab::Stream& owner : streams) {
    cudaStream_t stream = nullptr;
    CUDA_CHECK(cudaStreamCreate(&stream));
    owner.reset(stream);
  }
  for (std::size_t at = 0; at < job.n; at += piece_size) {
    // Work in one stream runs in order. Work in different streams may overlap.
    cudaStream_t stream = streams[at / piece_size % streams.size()].get();
    const std::size_t n = std::min(piece_size, job.n - at);
    const std::size_t bytes = n * sizeof(float);
    CUDA_CHECK(
        cudaMemcpyAsync(job.device_a + at, job.a + at, bytes, cudaMemcpyHostToDevice, stream));
    CUDA_CHECK(
        cudaMemcpyAsync(job.device_b + at, job.b + at, bytes, cudaMemcpyHostToDevice, stream));
    add_vectorized_on(stream, job.device_a + at, job.device_b + at, job.device_c + at, n);
    CUDA_CHECK(
        cudaMemcpyAsync(job.c + at, job.device_c + at, bytes, cudaMemcpyDeviceToHost, stream));
  }
  CUDA_CHECK(cudaDeviceSynchronize());
}
