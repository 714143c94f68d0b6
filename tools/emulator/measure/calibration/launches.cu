// What a kernel costs that does next to nothing, and the work around kernels. The family `host` is
// timed by events.
#include <cstring>

#include "calibration.cuh"

namespace {

__global__ void nothing() {}
__global__ void load_and_store(float* values) { values[thread_index()] += 1; }

__global__ void launch_in_a_chain(int depth) {
  if (depth > 0) launch_in_a_chain<<<1, 1, 0, cudaStreamFireAndForget>>>(depth - 1);
}
__global__ void launch_at_the_tail(int depth) {
  if (depth == 0) return;
  nothing<<<1, 1, 0, cudaStreamFireAndForget>>>();
  launch_at_the_tail<<<1, 1, 0, cudaStreamTailLaunch>>>(depth - 1);
}
__global__ void launch_side_by_side() { nothing<<<1, 1, 0, cudaStreamFireAndForget>>>(); }

}  // namespace

FAMILY(launches) {
  const Array<float> values(1 << 16);
  for (int again = 0; again < 3; ++again) {
    measure("nothing", named("one-block", again), [] { nothing<<<1, 32>>>(); });
    measure("load-and-store", named("one-wave", again),
            [&] { load_and_store<<<128, 256>>>(values); });
  }
  for (const int threads : {32, 256, 1024}) {
    measure("nothing", named("blocks-of", threads), [&] { nothing<<<1 << 16, threads>>>(); });
  }
}

FAMILY(host) {
  measure("events", "alone", [] {});
  for (const int count : {1, 101}) {
    measure("launches", std::to_string(count), [&] {
      for (int i = 0; i < count; ++i) nothing<<<1, 32>>>();
    });
  }
  measure("children", "chain-of-20", [] { launch_in_a_chain<<<1, 1>>>(20); });
  measure("children", "child-and-tail-20", [] { launch_at_the_tail<<<1, 1>>>(20); });
  measure("children", "side-by-side-512", [] { launch_side_by_side<<<16, 32>>>(); });

  constexpr std::size_t large = 64 << 20;
  const Array<char> device(2 * large);
  std::vector<char> pageable(large);
  char *pinned = nullptr, *managed = nullptr;
  cudaMallocHost(&pinned, large);
  cudaMallocManaged(&managed, large);
  for (const std::size_t bytes : {std::size_t{4}, large}) {
    const auto copy = [&](const char* name, void* to, const void* from) {
      measure(name, bytes == large ? "large" : "small",
              [&] { cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault); });
    };
    copy("from_pageable", device, pageable.data());
    copy("to_pageable", pageable.data(), device);
    copy("from_pinned", device, pinned);
    copy("to_pinned", pinned, device);
    copy("within_device", device, device + large);
    measure("set", bytes == large ? "large" : "small", [&] { cudaMemsetAsync(device, 0, bytes); });
  }

  // Behind the memsets, all the work is queued before any of it starts, so the host's calls are
  // hidden.
  cudaEvent_t event = nullptr;
  cudaEventCreate(&event);
  const auto queued = [&](const char* name, auto work) {
    measure("queued", name, [&] {
      for (int i = 0; i < 20; ++i) cudaMemsetAsync(device, 0, 2 * large);
      for (int i = 0; i < 50; ++i) work();
    });
  };
  queued("nothing", [] {});
  queued("launches-and-events", [&] { nothing<<<1, 32>>>(), cudaEventRecord(event); });
  cudaEventDestroy(event);
  measure("round-trips", "launch-and-wait", [&] {
    for (int i = 0; i < 50; ++i) nothing<<<1, 32>>>(), cudaDeviceSynchronize();
  });

  const auto touch = [&](char* memory) {
    load_and_store<<<large / 4 / 256, 256>>>(reinterpret_cast<float*>(memory));
  };
  const auto prefetch = [&](cudaMemLocationType to) {
#if CUDART_VERSION >= 13000
    cudaMemPrefetchAsync(managed, large, {to, 0}, 0);
#else
    cudaMemPrefetchAsync_v2(managed, large, {to, 0}, 0);
#endif
  };
  std::memset(managed, 0, large);
  measure("mapped", "large", [&] { touch(pinned); });
  measure("managed", "prefetch-there-and-back",
          [&] { prefetch(cudaMemLocationTypeDevice), prefetch(cudaMemLocationTypeHost); });
  measure("managed", "touch-and-prefetch-back",
          [&] { touch(managed), prefetch(cudaMemLocationTypeHost); });
  measure("managed", "touch-on-each-side", [&] {
    touch(managed);
    cudaDeviceSynchronize();
    for (std::size_t i = 0; i < large; i += 4096) ++managed[i];
  });
  cudaFreeHost(pinned);
  cudaFree(managed);
}
