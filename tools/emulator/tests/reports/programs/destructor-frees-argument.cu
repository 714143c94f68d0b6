// fault: the launch copies the owner, and the copy's destructor frees the array; one report is enough
#include <cstdio>
struct Buffer {
  int* data;
  explicit Buffer(int n) { cudaMalloc(&data, n * sizeof(int)); }
  ~Buffer() { cudaFree(data); }  // here
};
__global__ void fill(Buffer b) { b.data[threadIdx.x] = threadIdx.x; }
__global__ void twice(Buffer b) { b.data[threadIdx.x] *= 2; }  // here
int main() {
  Buffer b(32);
  fill<<<1, 32>>>(b);
  twice<<<1, 32>>>(b);
  int last = 0;
  cudaMemcpy(&last, b.data + 31, sizeof last, cudaMemcpyDeviceToHost);
  printf("%d\n", last);
}
