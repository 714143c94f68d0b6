#include "../measure.cuh"

namespace {

__global__ void in_global(const unsigned* keys, unsigned* counts, unsigned bins) {
  atomicAdd(&counts[keys[thread_index()] % bins], 1);
}

template <class Count>
__global__ void in_shared(const unsigned* keys, Count* counts, unsigned bins, int n) {
  extern __shared__ unsigned room[];
  auto* own = reinterpret_cast<Count*>(room);
  for (unsigned i = threadIdx.x; i < bins; i += blockDim.x) own[i] = 0;
  __syncthreads();
  for (int i = thread_index(); i < n; i += thread_count())
    atomicAdd(&own[keys[i] % bins], Count(keys[i] >> 30));
  __syncthreads();
  for (unsigned i = threadIdx.x; i < bins; i += blockDim.x) atomicAdd(&counts[i], own[i]);
}

__global__ void keep_odd(const unsigned* keys, unsigned* kept, unsigned* count) {
  const unsigned key = keys[thread_index()];
  if (key % 2 != 0) kept[atomicAdd(count, 1)] = key;
}

}  // namespace

FAMILY(histograms) {
  const int n = 1 << 22;
  const Array<unsigned> keys(n, [](std::size_t) { return random_bits(); }), counts(n), kept(1);
  for (const unsigned bins : {8, 256, 4096}) {
    const std::string problem = named("bins", bins);
    measure(problem, "global", [&] { in_global<<<n / 256, 256>>>(keys, counts, bins); });
    measure(problem, "shared",
            [&] { in_shared<unsigned><<<264, 512, 4 * bins>>>(keys, counts, bins, n); });
  }
  measure("bins-256", "shared-floats",
          [&] { in_shared<<<264, 512, 1024>>>(keys, counts.as<float>(), 256, n); });
  measure("bins-1000000", "global", [&] { in_global<<<n / 256, 256>>>(keys, counts, 1000000); });
  measure("filter", "counter", [&] {
    cudaMemset(kept, 0, sizeof(unsigned));
    keep_odd<<<n / 256, 256>>>(keys, counts, kept);
  });
}
