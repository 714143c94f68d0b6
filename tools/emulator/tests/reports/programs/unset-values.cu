// Values that nothing wrote, and correct programs that move such values about.
#include <vector>

#include "cases.hpp"

template <class T>
T* fresh(int count) {
  T* array = nullptr;
  cudaMalloc(&array, count * sizeof(T));
  return array;
}

// fault: it decides a branch
__global__ void count_positive(const int* in, int* count) {
  if (in[threadIdx.x] > 0) atomicAdd(count, 1);  // here
}
CASE(branch) { count_positive<<<1, 32>>>(fresh<int>(32), memory); }

// fault: it decides an address
__global__ void gather(const unsigned* index, int* data) {
  data[100 + threadIdx.x] = data[index[threadIdx.x] % 8];  // here
}
CASE(address) { gather<<<1, 32>>>(fresh<unsigned>(32), memory); }

// fault: the copy counts elements and not bytes, so most of the input is unset
__global__ void twice(const int* in, int* out) {
  out[threadIdx.x] = 2 * in[threadIdx.x];  // here
}
CASE(short_copy) {
  int* in = fresh<int>(64);
  cudaMemset(in, 0, 64);
  twice<<<1, 64>>>(in, memory);
  print_element(63);
}

// clean, prints 0: the part of the output that the host takes comes from set values
CASE(unused_result) {
  int* in = fresh<int>(64);
  cudaMemset(in, 0, 64);
  twice<<<1, 64>>>(in, memory);
  print_element(15);
  cudaFree(in);
}

// fault: a result is written where the host reads it
CASE(result_in_managed_memory) {
  int* out = nullptr;
  cudaMallocManaged(&out, 64 * sizeof(int));
  twice<<<1, 64>>>(fresh<int>(64), out);
}

// fault: a counter in managed memory is never cleared
__global__ void count_threads(int* count) {
  atomicAdd(count, 1);  // here
}
CASE(managed_counter) {
  int* count = nullptr;
  cudaMallocManaged(&count, sizeof(int));
  count_threads<<<1, 64>>>(count);
}

// fault: bins in shared memory are never cleared
__global__ void histogram(int* out) {
  __shared__ int bins[8];
  atomicAdd(&bins[threadIdx.x % 8], 1);  // here
  __syncthreads();
  if (threadIdx.x < 8) atomicAdd(&out[threadIdx.x], bins[threadIdx.x]);
}
CASE(shared_bins) {
  histogram<<<2, 64>>>(memory);
  print_element(0);
}

// fault: half of a tile is never loaded, and is copied out as a result
__global__ void reverse_half(int* out) {
  __shared__ int tile[64];
  if (threadIdx.x < 32) tile[threadIdx.x] = 1;
  __syncthreads();
  out[threadIdx.x] = tile[63 - threadIdx.x];  // here
}
CASE(copied_result) {
  reverse_half<<<1, 64>>>(memory);
  print_element(0);
}

// fault: a sum starts from nothing
__global__ void sum_row(int* data, int n) {
  int sum;  // NOLINT(cppcoreguidelines-init-variables)
#pragma unroll 1
  for (int i = 0; i < n; ++i) sum += data[i];  // NOLINT
  data[n] = sum;
}
CASE(variable) {
  sum_row<<<1, 1>>>(memory, 10);
  print_element(10);
}

// fault: an element of a local array, passed to printf
__global__ void print_local(int written, int read) {
  int table[16];
  table[written] = 1;
  printf("%d\n", table[read]);  // here
}
CASE(printed) { print_local<<<1, 1>>>(0, 1); }

// warning: the grid is rounded down, so the end of the output is never written
__global__ void number(int* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = i;
}
CASE(grid_too_small) {
  std::vector<int> host(100);
  int* out = fresh<int>(100);
  number<<<100 / 32, 32>>>(out, 100);
  cudaMemcpy(host.data(), out, 100 * sizeof(int), cudaMemcpyDeviceToHost);  // here
  cudaFree(out);
}

// warning: a buffer that is only partly filled is copied whole, which may be meant
CASE(partly_filled) {
  std::vector<int> host(100);
  int* out = fresh<int>(100);
  number<<<4, 32>>>(out, 70);
  cudaMemcpy(host.data(), out, 100 * sizeof(int), cudaMemcpyDeviceToHost);
  std::printf("%d\n", host[69]);
  cudaFree(out);
}

// clean, prints 7 2.5: padding is copied through registers, shared memory and back to the host
struct alignas(16) Padded {
  char tag;
  unsigned flag : 1;
  double value;
};
__global__ void set_members(Padded* items) {
  items[threadIdx.x].tag = 7;
  items[threadIdx.x].flag = 1;
  items[threadIdx.x].value = 2.5;
}
__global__ void copy_tagged(const Padded* in, Padded* out) {
  __shared__ Padded tile[32];
  tile[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  const Padded item = tile[31 - threadIdx.x];
  if (item.tag == 7 && item.flag) out[threadIdx.x] = item;
}
CASE(padding) {
  Padded* items = fresh<Padded>(64);
  set_members<<<1, 32>>>(items);
  copy_tagged<<<1, 32>>>(items, items + 32);
  Padded host[64];
  cudaMemcpy(host, items, sizeof host, cudaMemcpyDeviceToHost);
  std::printf("%d %g\n", host[40].tag, host[40].value);
  cudaFree(items);
}

// clean, prints 1: an unset value is loaded, and then not chosen
__global__ void choose(const int* in, int* out, unsigned n) {
  const int loaded = *static_cast<const volatile int*>(in + threadIdx.x);
  out[threadIdx.x] = threadIdx.x < n ? loaded : 1;
}
CASE(not_chosen) {
  int* in = fresh<int>(32);
  cudaMemset(in, 0, 4 * sizeof(int));
  choose<<<1, 32>>>(in, memory, 4);
  print_element(31);
  cudaFree(in);
}

// prints -1: with checking off, new memory is all ones
// with LAB_CHECK=0
CASE(poison) {
  reverse_half<<<1, 64>>>(memory);
  print_element(0);
}

// warning: the rows of a packed matrix that nothing wrote are given as one run
CASE(packed_rows) {
  int* matrix = fresh<int>(32);
  int copy[32];
  cudaMemcpy2D(copy, 32, matrix, 16, 16, 4, cudaMemcpyDeviceToHost);  // here
  cudaFree(matrix);
}
