#include "../measure.cuh"

namespace {

__global__ void atomic_for_each(const float* in, float* total) {
  atomicAdd(total, in[thread_index()]);
}

__global__ void atomic_for_each_warp(const float* in, float* total) {
  const float sum = warp_sum(in[thread_index()]);
  if (threadIdx.x % 32 == 0) atomicAdd(total, sum);
}

enum Tree { divergent, with_conflicts, sequential };

template <Tree tree>
__global__ void in_shared(const float* in, float* sums) {
  __shared__ float values[256];
  const unsigned t = threadIdx.x;
  values[t] = in[thread_index()];
  __syncthreads();
  for (unsigned step = 1; step < blockDim.x; step *= 2) {
    const unsigned half = blockDim.x / 2 / step;
    if (tree == divergent && t % (2 * step) == 0) values[t] += values[t + step];
    if (tree == with_conflicts && 2 * step * t < blockDim.x)
      values[2 * step * t] += values[2 * step * t + step];
    if (tree == sequential && t < half) values[t] += values[t + half];
    __syncthreads();
  }
  if (t == 0) sums[blockIdx.x] = values[0];
}

__global__ void in_a_loop(const float* in, float* total, int n) {
  float sum = 0;
  for (int i = thread_index(); i < n; i += thread_count()) sum += in[i];
  sum = warp_sum(sum);
  if (threadIdx.x % 32 == 0) atomicAdd(total, sum);
}

__global__ void scan_in_shared(const float* in, float* out) {
  __shared__ float values[2][512];
  int from = 0;
  values[0][threadIdx.x] = in[thread_index()];
  __syncthreads();
  for (unsigned step = 1; step < 512; step *= 2, from ^= 1) {
    values[from ^ 1][threadIdx.x] =
        values[from][threadIdx.x] + (threadIdx.x >= step ? values[from][threadIdx.x - step] : 0);
    __syncthreads();
  }
  out[thread_index()] = values[from][threadIdx.x];
}

__global__ void scan_by_shuffles(const float* in, float* out) {
  __shared__ float totals[16];
  const int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  float sum = in[thread_index()];
  for (int step = 1; step < 32; step *= 2) {
    const float other = __shfl_up_sync(~0U, sum, step);
    if (lane >= step) sum += other;
  }
  if (lane == 31) totals[warp] = sum;
  __syncthreads();
  out[thread_index()] = sum + warp_sum(lane < warp ? totals[lane] : 0);
}

}  // namespace

FAMILY(sums) {
  const int most = 1 << 22;
  const auto in = fractions(most);
  const Array<float> out(most);
  for (const int n : {1 << 17, most}) {
    const std::string problem = named("sum", n);
    measure(problem, "atomic-for-each", [&] { atomic_for_each<<<n / 256, 256>>>(in, out); });
    measure(problem, "atomic-for-each-warp",
            [&] { atomic_for_each_warp<<<n / 256, 256>>>(in, out); });
    measure(problem, "divergent-tree", [&] { in_shared<divergent><<<n / 256, 256>>>(in, out); });
    measure(problem, "tree-with-conflicts",
            [&] { in_shared<with_conflicts><<<n / 256, 256>>>(in, out); });
    measure(problem, "sequential-tree", [&] { in_shared<sequential><<<n / 256, 256>>>(in, out); });
    measure(problem, "loop", [&] { in_a_loop<<<256, 256>>>(in, out, n); });
    measure(problem, "one-block", [&] { in_a_loop<<<1, 1024>>>(in, out, n); });
  }
  measure("scan", "in-shared", [&] { scan_in_shared<<<most / 512, 512>>>(in, out); });
  measure("scan", "by-shuffles", [&] { scan_by_shuffles<<<most / 512, 512>>>(in, out); });
}
