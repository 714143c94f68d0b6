// warning: two extern __shared__ arrays start at the same address, so the weights overwrite the ids
#include <cstdio>
__global__ void reverse_pairs(int* id_out, float* weight_out) {
  extern __shared__ int ids[];
  extern __shared__ float weights[];
  int t = threadIdx.x, other = blockDim.x - 1 - t;
  ids[t] = t;
  weights[t] = 0.5f * t;  // here
  __syncthreads();
  id_out[t] = ids[other];  // here
  weight_out[t] = weights[other];
}
int main() {
  int* id;
  float* weight;
  cudaMallocManaged(&id, 64 * sizeof(int));
  cudaMallocManaged(&weight, 64 * sizeof(float));
  reverse_pairs<<<1, 64, 64 * (sizeof(int) + sizeof(float))>>>(id, weight);
  cudaDeviceSynchronize();
  printf("%d %g (meant: 63 31.5)\n", id[0], weight[0]);
  cudaFree(id);
  cudaFree(weight);
}
