// The host's accesses to memory that the device uses.
#include <cstdlib>

#include "cases.hpp"

__global__ void fill(int* out, int value) { out[threadIdx.x] = value; }

int* managed_zeros(int count) {
  int* data;
  cudaMallocManaged(&data, count * sizeof(int));
  for (int i = 0; i < count; ++i) data[i] = 0;
  return data;
}

// fault: the host follows a device pointer
// with LAB_CHECK=0
CASE(device_pointer) {
  printf("%d\n", memory[3]);  // here
}

// fault: the host writes to pinned memory that it has freed
// with LAB_CHECK=0
CASE(freed_pinned_memory) {
  int* data;
  cudaMallocHost(&data, 64);
  cudaFreeHost(data);
  data[1] = 1;  // here
}

// fault: the host reads a copy's destination too early
CASE(copy_not_waited_for) {
  int* data;
  cudaMallocHost(&data, 64);
  cudaMemcpyAsync(data, memory, 64, cudaMemcpyDeviceToHost);  // here
  printf("%d\n", data[15]);                                   // here
}

// fault: the host refills a buffer that is still being copied
CASE(buffer_refilled) {
  int* data;
  cudaMallocHost(&data, 64);
  data[0] = 1;
  cudaMemcpyAsync(memory, data, 4, cudaMemcpyHostToDevice);  // here
  printf("%d\n", data[0]);
  data[0] = 2;  // here
}

// fault: the same in registered memory
CASE(registered_memory) {
  int* data = static_cast<int*>(std::calloc(1 << 20, 1));
  cudaHostRegister(data, 1 << 20, cudaHostRegisterDefault);
  cudaMemcpyAsync(data, memory, 64, cudaMemcpyDeviceToHost);
  cudaMemcpyAsync(data + 16, memory, 64, cudaMemcpyDeviceToHost);  // here
  printf("%d\n", data[16]);                                        // here
}

// fault: the host waits for an event that comes before the kernel
CASE(earlier_event) {
  int* data = managed_zeros(64);
  cudaEvent_t event;
  cudaEventCreate(&event);
  cudaEventRecord(event);
  fill<<<1, 64>>>(data, 1);  // here
  cudaEventSynchronize(event);
  printf("%d\n", data[0]);  // here
}

// fault: a copy within the device does not make the host wait
CASE(device_to_device_copy) {
  int* data = managed_zeros(64);
  fill<<<1, 64>>>(data, 1);
  cudaMemcpy(memory, memory + 64, 64, cudaMemcpyDeviceToDevice);
  printf("%d\n", data[0]);  // here
}

// fault: the host uses the neighbours of a kernel's bytes, and then one of those (x86-64 only)
CASE(after_neighbours) {
  int* data = managed_zeros(128);
  fill<<<1, 64>>>(data, 1);
  for (int i = 64; i < 128; ++i) static_cast<volatile int*>(data)[i] = i;
  printf("%d\n", data[63]);  // here
}

// clean, prints 1 7
CASE(neighbours) {
  int* data = managed_zeros(128);
  fill<<<1, 64>>>(data, 1);
  data[64] = 7;
  cudaDeviceSynchronize();
  printf("%d %d\n", data[63], data[64]);
  cudaFree(data);
}

// clean, prints 1: the other stream's half is still unfinished
CASE(own_stream_waited_for) {
  int* data = managed_zeros(128);
  cudaStream_t first, second;
  cudaStreamCreate(&first), cudaStreamCreate(&second);
  fill<<<1, 64, 0, first>>>(data, 1);
  fill<<<1, 64, 0, second>>>(data + 64, 2);
  cudaStreamSynchronize(first);
  printf("%d\n", data[63]);
  cudaStreamDestroy(first), cudaStreamDestroy(second);
  cudaFree(data);
}

// clean, prints 42: a flag tells the host that the result is there
__global__ void announce(int* result, volatile int* ready) {
  *result = 42;
  __threadfence_system();
  *ready = 1;
}
CASE(flag) {
  int* data = managed_zeros(100000);
  announce<<<1, 1>>>(data + 99999, data);
  while (*static_cast<volatile int*>(data) == 0) {}
  printf("%d\n", static_cast<volatile int*>(data)[99999]);
  cudaFree(data);
}

// clean, prints 5
void print_first(void* data) { printf("%d\n", *static_cast<int*>(data)); }
CASE(host_function) {
  int* data = managed_zeros(64);
  fill<<<1, 64>>>(data, 5);
  cudaLaunchHostFunc(nullptr, print_first, data);
  cudaDeviceSynchronize();
  cudaFree(data);
}

// fault: the host function is in another stream
CASE(host_function_in_other_stream) {
  int* data = managed_zeros(64);
  cudaStream_t first, second;
  cudaStreamCreate(&first), cudaStreamCreate(&second);
  fill<<<1, 64, 0, first>>>(data, 5);  // here
  cudaLaunchHostFunc(second, print_first, data);
  cudaDeviceSynchronize();
}

// clean, prints 20000 20000
CASE(file_beside_unfinished_work) {
  int* data = managed_zeros(20064);
  fill<<<1, 64>>>(data, 1);
  FILE* file = std::tmpfile();
  const std::size_t written = std::fwrite(data + 64, sizeof(int), 20000, file);
  std::fseek(file, 0, SEEK_SET);
  printf("%zu %zu\n", written, std::fread(data + 64, sizeof(int), 20000, file));
  cudaFree(data);
}

// fault: results are saved before they are there
CASE(file_of_unfinished_work) {
  int* data = managed_zeros(20000);
  fill<<<1, 64>>>(data + 10000, 1);
  std::fwrite(data, sizeof(int), 20000, std::tmpfile());  // here
}

// fault: the host touches managed memory that the running kernel does not use
// with LAB_CONCURRENT_MANAGED_ACCESS=0
CASE(no_concurrent_access) {
  int* data = managed_zeros(64);
  fill<<<1, 64>>>(memory, 1);  // here
  data[0] = 1;                 // here
}

// clean, prints 1
// with LAB_CONCURRENT_MANAGED_ACCESS=0
CASE(no_concurrent_access_needed) {
  int* data = managed_zeros(64);
  fill<<<1, 64>>>(data, 1);
  cudaDeviceSynchronize();
  printf("%d\n", data[0]);
  cudaFree(data);
}

// fault: device memory is given to free
CASE(device_memory_given_to_free) {
  std::free(memory);  // here
  printf("freed\n");
}
