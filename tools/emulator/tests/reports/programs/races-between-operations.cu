// Races between streams, and between kernels that kernels launch.
// nvcc: -rdc=true
#include "cases.hpp"

struct Streams {
  Streams() {
    for (cudaStream_t& stream : all) cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    cudaEventCreate(&event);
  }
  ~Streams() {
    for (cudaStream_t stream : all) cudaStreamDestroy(stream);
    cudaEventDestroy(event);
  }
  cudaStream_t operator[](int index) const { return all[index]; }
  void make_wait(int waiter, int other) const {
    cudaEventRecord(event, all[other]);
    cudaStreamWaitEvent(all[waiter], event);
  }
  cudaStream_t all[3];
  cudaEvent_t event;
};

// fault: a kernel reads what another stream's kernel writes
__global__ void fill(int* out, int value) {
  out[threadIdx.x] = value;  // here
}
__global__ void copy(const int* in, int* out) {
  out[threadIdx.x] = in[threadIdx.x];  // here
}
CASE(two_kernels) {
  const Streams streams;
  fill<<<1, 64, 0, streams[0]>>>(memory, 1);
  copy<<<1, 64, 0, streams[1]>>>(memory, memory + 64);
}

// clean, prints 1: the order passes through a third stream
CASE(events) {
  const Streams streams;
  fill<<<1, 64, 0, streams[0]>>>(memory, 1);
  streams.make_wait(2, 0);
  streams.make_wait(1, 2);
  copy<<<1, 64, 0, streams[1]>>>(memory, memory + 64);
  cudaStreamSynchronize(streams[1]);
  print_element(64);
}

// fault: the event was recorded before the work
CASE(event_too_early) {
  const Streams streams;
  streams.make_wait(1, 0);
  fill<<<1, 64, 0, streams[0]>>>(memory, 1);   // here
  cudaMemsetAsync(memory, 0, 16, streams[1]);  // here
}

// fault: a non-blocking stream does not wait for the default stream
CASE(non_blocking_stream) {
  const Streams streams;
  cudaMemsetAsync(memory, 1, 256);                      // here
  copy<<<1, 64, 0, streams[0]>>>(memory, memory + 64);  // here
}

// fault: of three readers, the writer forgets the second
CASE(one_reader_forgotten) {
  const Streams streams;
  copy<<<1, 64, 0, streams[0]>>>(memory, memory + 64);
  copy<<<1, 64, 0, streams[1]>>>(memory, memory + 128);  // here
  copy<<<1, 64, 0, streams[2]>>>(memory, memory + 192);
  streams.make_wait(0, 2);
  fill<<<1, 64, 0, streams[0]>>>(memory, 1);
}

// clean
CASE(neighbouring_bytes) {
  const Streams streams;
  char* bytes = reinterpret_cast<char*>(memory);
  cudaMemsetAsync(bytes, 1, 1001, streams[0]);
  cudaMemsetAsync(bytes + 1001, 2, 1001, streams[1]);
}

// fault: two memsets share one byte
CASE(overlap_of_one_byte) {
  const Streams streams;
  char* bytes = reinterpret_cast<char*>(memory);
  cudaMemsetAsync(bytes, 1, 1002, streams[0]);         // here
  cudaMemsetAsync(bytes + 1001, 2, 1001, streams[1]);  // here
}

// fault: memory is used in a stream that does not wait for its allocation
CASE(used_before_allocation) {
  const Streams streams;
  int* data;
  cudaMallocAsync(&data, 256, streams[0]);  // here
  fill<<<1, 64, 0, streams[1]>>>(data, 1);  // here
}

// fault: memory is freed in a stream that does not wait for its use
CASE(freed_while_in_use) {
  const Streams streams;
  int* data;
  cudaMallocAsync(&data, 256, streams[0]);
  fill<<<1, 64, 0, streams[0]>>>(data, 1);  // here
  cudaFreeAsync(data, streams[1]);          // here
}

// clean
CASE(stream_ordered_memory) {
  const Streams streams;
  int* data;
  cudaMallocAsync(&data, 256, streams[0]);
  streams.make_wait(1, 0);
  fill<<<1, 64, 0, streams[1]>>>(data, 1);
  streams.make_wait(0, 1);
  cudaFreeAsync(data, streams[0]);
}

// fault: a parent reads its child's result
__global__ void read_childs_result(int* data) {
  fill<<<1, 32>>>(data, 1);
  data[100] = data[5];  // here
}
CASE(parent_reads_result) { read_childs_result<<<1, 1>>>(memory); }

// fault: the child reads what other threads of its parent write, with no barrier before the launch
__global__ void prepare_input(int* data, bool barrier) {
  data[threadIdx.x] = 3;  // here
  if (barrier) __syncthreads();
  if (threadIdx.x == 0) copy<<<1, 64>>>(data, data + 64);
}
CASE(launch_without_barrier) { prepare_input<<<1, 64>>>(memory, false); }

// clean, prints 3
CASE(launch_after_barrier) {
  prepare_input<<<1, 64>>>(memory, true);
  copy<<<1, 64>>>(memory + 64, memory + 128);
  print_element(191);
}

// fault: nothing orders two children
enum class Second { unordered, same_stream, tail };
__global__ void launch_two(int* data, Second second) {
  fill<<<1, 64>>>(data, 4);  // here
  if (second == Second::tail) data[63 + 64] = 5;
  const cudaStream_t stream = second == Second::unordered ? cudaStreamFireAndForget
                              : second == Second::tail    ? cudaStreamTailLaunch
                                                          : nullptr;
  copy<<<1, 64, 0, stream>>>(data, data + 64);  // here
}
CASE(siblings) { launch_two<<<1, 1>>>(memory, Second::unordered); }

// clean, prints 4
CASE(ordered_siblings) {
  launch_two<<<1, 1>>>(memory, Second::same_stream);
  launch_two<<<1, 1>>>(memory, Second::tail);
  print_element(127);
}

// fault: two streams fill one array, although with the same values
CASE(same_values) {
  const Streams streams;
  fill<<<1, 64, 0, streams[0]>>>(memory, 1);  // here
  fill<<<1, 64, 0, streams[1]>>>(memory, 1);  // here
}

// clean: two streams raise one flag
CASE(same_flag) {
  const Streams streams;
  fill<<<1, 1, 0, streams[0]>>>(memory, 1);
  fill<<<1, 1, 0, streams[1]>>>(memory, 1);
}

// fault: two streams share out a large array, and only the last element of one part is in both
__global__ void number_part(int* part, int count) {
  for (int i = threadIdx.x; i < count; i += blockDim.x) part[i] = i;  // here
}
CASE(parts_overlap) {
  constexpr int half = 1 << 14;
  int* array = nullptr;
  cudaMalloc(&array, 2 * half * sizeof(int));
  cudaStream_t streams[2];
  for (cudaStream_t& stream : streams) cudaStreamCreate(&stream);
  number_part<<<1, 64, 0, streams[0]>>>(array + half, half);
  number_part<<<1, 64, 0, streams[1]>>>(array, half + 1);
  cudaFree(array);
}
