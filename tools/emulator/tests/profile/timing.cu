// A program that times its own work with events. timing NAME prints one case's microseconds.
#include <cstdio>
#include <functional>
#include <map>
#include <numeric>
#include <string>

__global__ void scale(float* data, int count) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
    data[i] *= 2;
}

__global__ void iterate(float* data) {
  float x = data[threadIdx.x];
  for (int i = 0; i < 100'000; ++i) x = x * x + 0.25F;
  data[threadIdx.x] = x;
}

void print_time(const std::function<void()>& work) {
  cudaEvent_t start, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  cudaEventRecord(start);
  work();
  cudaEventRecord(stop);
  cudaEventSynchronize(stop);
  float ms = 0;
  cudaEventElapsedTime(&ms, start, stop);
  std::printf("%f\n", 1000 * ms);
  cudaEventDestroy(start);
  cudaEventDestroy(stop);
}

int main(int argc, char** argv) {
  constexpr int count = 1 << 21, bytes = count * sizeof(float);
  float *data, *other, *pinned, *managed;
  cudaMalloc(&data, bytes);
  cudaMalloc(&other, bytes);
  cudaMallocHost(&pinned, bytes);
  cudaMallocManaged(&managed, bytes);
  cudaMemset(data, 0, bytes);
  for (int i = 0; i < count; ++i) pinned[i] = managed[i] = 0;
  cudaStream_t first, second;
  cudaStreamCreate(&first);
  cudaStreamCreate(&second);
  const auto copy_and_compute = [&](cudaStream_t for_the_kernel) {
    cudaMemcpyAsync(other, pinned, bytes, cudaMemcpyHostToDevice, first);
    iterate<<<1, 32, 0, for_the_kernel>>>(data);
  };
  const auto launch_often = [&](bool waits) {
    for (int i = 0; i < 20; ++i) {
      scale<<<1, 32>>>(data, 32);
      if (waits) cudaDeviceSynchronize();
    }
  };
  volatile float managed_sum = 0;
  const std::map<std::string, std::function<void()>> cases{
      {"grid", [&] { scale<<<count / 256, 256>>>(data, count); }},
      {"block", [&] { scale<<<1, 256>>>(data, count); }},
      {"managed", [&] { scale<<<count / 256, 256>>>(managed, count); }},
      {"host-reads", [&] { managed_sum = std::accumulate(managed, managed + count, 0.0F); }},
      {"launches", [&] { launch_often(false); }},
      {"round-trips", [&] { launch_often(true); }},
      {"one-stream", [&] { copy_and_compute(first); }},
      {"two-streams", [&] { copy_and_compute(second); }}};
  for (int i = 1; i < argc; ++i) print_time(cases.at(argv[i]));
  if (argc == 1) cases.at("grid")();
  cudaStreamDestroy(first);
  cudaStreamDestroy(second);
  cudaFreeHost(pinned);
  for (float* each : {data, other, managed}) cudaFree(each);
}
