#include "tools/harness/exercise_values.hpp"

void square(const float* x, float* y, std::size_t n, cudaStream_t copy_stream,
            cudaStream_t compute_stream);

namespace {

// One that not even the default stream waits for.
lab::Stream independent_stream() {
  cudaStream_t stream = nullptr;
  CUDA_CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  return lab::Stream(stream);
}

}  // namespace

lab::CheckedSizes lab::checked_sizes() { return past_four_million; }

lab::Verdict lab::check_answer(Attempt& attempt) {
  const std::size_t n = attempt.n;
  const std::size_t bytes = n * sizeof(float);
  float* host_x = nullptr;
  CUDA_CHECK(cudaMallocHost(&host_x, 2 * bytes + 1));
  const PinnedPtr<float> owner(host_x);
  float* const host_y = host_x + n;
  for (std::size_t i = 0; i < n; ++i) host_x[i] = static_cast<float>(attempt.nonzero(i, 999)) / 2;
  const auto x = device_array<float>(n);
  const auto y = device_array<float>(n);
  poison(x.get(), n);
  poison(y.get(), n);
  const Stream copy = independent_stream();
  const Stream compute = independent_stream();
  attempt.run([&] {
    CUDA_CHECK(cudaMemcpyAsync(x.get(), host_x, bytes, cudaMemcpyHostToDevice, copy.get()));
    square(x.get(), y.get(), n, copy.get(), compute.get());
    CUDA_CHECK(cudaMemcpyAsync(host_y, y.get(), bytes, cudaMemcpyDeviceToHost, compute.get()));
  });
  return compare(
      host_y, n, [&](std::size_t i) { return host_x[i] * host_x[i]; },
      [&](std::size_t i) { return text("x[i] = ", host_x[i]); });
}
