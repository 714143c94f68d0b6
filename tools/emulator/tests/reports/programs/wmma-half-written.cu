// fault: half of the tile is never written, and the product reaches the host
#include <mma.h>
#include <cstdio>
using namespace nvcuda::wmma;
__global__ void square(float* product) {
  __shared__ __align__(32) half tile[16 * 16];
  for (int i = threadIdx.x; i < 128; i += 32) tile[i] = 1;
  __syncthreads();
  fragment<matrix_a, 16, 16, 16, half, row_major> a;
  fragment<matrix_b, 16, 16, 16, half, row_major> b;
  fragment<accumulator, 16, 16, 16, float> c;
  fill_fragment(c, 0);
  load_matrix_sync(a, tile, 16);
  load_matrix_sync(b, tile, 16);  // here
  mma_sync(c, a, b, c);
  store_matrix_sync(product, c, 16, mem_row_major);
}
int main() {
  float *product, host[256];
  cudaMalloc(&product, sizeof host);
  square<<<1, 32>>>(product);
  cudaMemcpy(host, product, sizeof host, cudaMemcpyDeviceToHost);
  printf("%g\n", host[255]);
  cudaFree(product);
}
