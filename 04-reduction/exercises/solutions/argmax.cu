#include <cmath>
#include <vector>

#include "common/grid.hpp"
#include "common/owners.hpp"
#include "common/thread.cuh"

constexpr unsigned threads = 256;

struct Candidate {
  float value;
  int index;
};

__host__ __device__ Candidate better(Candidate a, Candidate b) {
  return a.value > b.value || (a.value == b.value && a.index < b.index) ? a : b;
}

__global__ void best_of_block(const float* x, int n, Candidate* best) {
  __shared__ Candidate tree[threads];
  Candidate mine{-INFINITY, -1};
  for (long long i = lab::thread_index(); i < n; i += lab::thread_count()) {
    mine = better(mine, {x[i], static_cast<int>(i)});
  }
  tree[threadIdx.x] = mine;
  for (unsigned half = threads / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) tree[threadIdx.x] = better(tree[threadIdx.x], tree[threadIdx.x + half]);
  }
  if (threadIdx.x == 0) best[blockIdx.x] = tree[0];
}

int argmax(const float* x, int n) {
  std::vector<Candidate> finalists(lab::blocks_for(n, threads));
  const auto best = lab::device_array<Candidate>(finalists.size());
  best_of_block<<<finalists.size(), threads>>>(x, n, best.get());
  CUDA_CHECK(cudaGetLastError());
  CUDA_CHECK(cudaMemcpy(finalists.data(), best.get(), finalists.size() * sizeof(Candidate),
                        cudaMemcpyDeviceToHost));
  Candidate winner = finalists[0];
  for (const Candidate& finalist : finalists) winner = better(winner, finalist);
  return winner.index;
}
