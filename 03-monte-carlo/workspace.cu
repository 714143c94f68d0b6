#include "workspace.hpp"

#include <thrust/execution_policy.h>
#include <thrust/reduce.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "common/grid.hpp"

Workspace::Workspace() : partial(lab::device_array<Sums>(std::size_t{most_blocks} * block_size)) {}

Sums Workspace::add_up(unsigned blocks, std::uint64_t count, const OnSlice& launch) {
  const std::size_t threads = std::size_t{blocks} * block_size;
  CUDA_CHECK(cudaMemsetAsync(partial.get(), 0, threads * sizeof(Sums)));
  constexpr std::uint64_t slice = 1 << 28;  // under a second, even in double on a laptop's GPU
  in_slices(count, slice, [&](std::uint64_t first, std::uint64_t last) {
    launch(first, last);
    CUDA_CHECK(cudaGetLastError());
  });
  // How Thrust does this is lesson 04.
  return thrust::reduce(thrust::device(scratch), partial.get(), partial.get() + threads, Sums{});
}

unsigned blocks_to_share(std::uint64_t count) {
  constexpr std::size_t least_per_thread = 16;
  return std::clamp<std::size_t>(lab::ceil_div(count, least_per_thread * block_size), 1,
                                 most_blocks);
}

void in_slices(std::uint64_t count, std::uint64_t slice, const OnSlice& work) {
  const bool show = count > 16 * slice && isatty(STDERR_FILENO) != 0;
  for (std::uint64_t first = 0; first < count; first += slice) {
    work(first, std::min(first + slice, count));
    if (!show) continue;
    CUDA_CHECK(cudaDeviceSynchronize());
    std::fprintf(stderr, "\r%3d%%", static_cast<int>(100 * first / count));
  }
  if (show) std::fputs("\r    \r", stderr);
}
