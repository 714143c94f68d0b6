// One fault for each of the emulator's reports, chosen by the first argument. test_faults.py finds
// the line that a report must name by the comment on it.
#include <cstdio>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace {

__global__ void store(int* out) { out[blockIdx.x * blockDim.x + threadIdx.x] = 1; }  // [store]

template <int size>
__global__ void shared_overrun(int* out) {
  __shared__ int row[size];
  row[threadIdx.x] = 1;  // [shared]
  __syncthreads();
  out[threadIdx.x] = row[0];
}

__global__ void dynamic_overrun() {
  extern __shared__ int row[];
  row[threadIdx.x] = 1;  // [dynamic]
}

__global__ void lost_update(int* sum) { *sum += 1; }  // [lost]

__global__ void missing_barrier(int* out) {
  __shared__ int row[64];
  row[threadIdx.x] = 1;                      // [early]
  __syncwarp();                              // orders a warp, but the neighbour is in the other one
  out[threadIdx.x] = row[threadIdx.x ^ 32];  // [late]
}

__global__ void read_then_overwrite(int* out) {
  out[1 + threadIdx.x] = out[0];     // [all read]
  if (threadIdx.x == 9) out[0] = 1;  // [one writes]
}

__global__ void missing_fence(int* out) {
  out[1 + blockIdx.x] = 1;
  if (atomicAdd(&out[0], 1) == 1) out[3] = out[1] + out[2];  // [fence]
}

__global__ void neighbouring_bytes(char* out) { out[threadIdx.x / 2 + 1] = 1; }  // [bytes]

__global__ void barrier_in_branch() {
  if (threadIdx.x < 5) __syncthreads();  // [branch]
}

__global__ void warp_deadlock() {
  if (threadIdx.x == 0) __syncwarp();  // [deadlock]
  __syncthreads();
}

__global__ void wide_load(const int* in, int4* out) {
  *out = *reinterpret_cast<const int4*>(in);  // [wide]
}

__global__ void read_fresh_shared(int* out) {
  __shared__ volatile int fresh;
  out[blockIdx.x] = fresh;
  fresh = 0;
}

void print_fresh_memory(int* device) {
  read_fresh_shared<<<2, 1>>>(device);
  int values[3];
  cudaMemcpy(values, device, sizeof values, cudaMemcpyDeviceToHost);
  std::printf("%d %d %d\n", values[0], values[1], values[2]);
}

int use_after_free() {
  int* gone = nullptr;
  cudaMalloc(&gone, 4);
  cudaFree(gone);
  store<<<1, 1>>>(gone);
  return 0;
}

}  // namespace

int main(int /*argc*/, char** argv) {
  int* device = nullptr;
  int* managed = nullptr;
  cudaMalloc(&device, 100 * sizeof(int));  // [leak]
  cudaMallocManaged(&managed, sizeof(int));
  std::vector<int> host(1);
  const std::map<std::string, std::function<void()>> faults{
      {"overrun", [&] { store<<<4, 32>>>(device); }},
      {"underrun", [&] { store<<<1, 1>>>(device - 1); }},
      {"shared-overrun", [&] { shared_overrun<32><<<1, 33>>>(device); }},
      {"dynamic-overrun", [&] { dynamic_overrun<<<1, 32, 32>>>(); }},
      {"lost-in-block", [&] { lost_update<<<1, 2>>>(device); }},
      {"lost-between-blocks", [&] { lost_update<<<2, 1>>>(device); }},
      {"missing-barrier", [&] { missing_barrier<<<1, 64>>>(device); }},
      {"overwrite", [&] { read_then_overwrite<<<1, 10>>>(device); }},
      {"missing-fence", [&] { cudaMemset(device, 0, 4), missing_fence<<<2, 1>>>(device); }},
      {"bytes", [&] { neighbouring_bytes<<<1, 2>>>(reinterpret_cast<char*>(device)); }},
      {"barrier-in-branch", [&] { barrier_in_branch<<<1, 8>>>(); }},
      {"deadlock", [&] { warp_deadlock<<<1, 2>>>(); }},
      {"misaligned", [&] { wide_load<<<1, 1>>>(device + 1, reinterpret_cast<int4*>(device + 8)); }},
      {"host-pointer", [&] { store<<<1, 1>>>(host.data()); }},
      {"null-pointer", [&] { store<<<1, 1>>>(nullptr); }},
      {"use-after-free", use_after_free},
      {"host-touch", [&] { host[0] = *device; }},  // [touch]
      {"unsynchronized",
       [&] { store<<<1, 1>>>(managed), host[0] = *managed; }},  // [unsynchronized]
      {"unrelated-managed", [&] { store<<<1, 1>>>(device), host[0] = *managed; }},  // [unrelated]
      {"leak", [&] { device = nullptr; }},
      {"fresh", [&] { print_fresh_memory(device); }}};
  faults.at(argv[1])();
  cudaFree(device);
  cudaFree(managed);
}
