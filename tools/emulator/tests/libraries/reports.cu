// Mistakes with cuBLAS. The argument chooses one, and a comment with its name marks the line that
// the report must give. Run these on the emulator only.
#include <cublas_v2.h>

#include <cstdio>
#include <random>
#include <string_view>
#include <vector>

constexpr int n = 16;
constexpr auto N = CUBLAS_OP_N;
const float one = 1, zero = 0;

__global__ void fill(float* x) {
  x[threadIdx.x] = 1;  // kernel-race
}

float* allocate(int count, int count_set) {
  float* x = nullptr;
  cudaMalloc(&x, count * sizeof(float));
  cudaMemset(x, 0, count_set * sizeof(float));
  return x;
}

// Prints the bits of a product of several tiles, whose sums are rounded.
void print_product(cublasHandle_t h) {
  constexpr int side = 600;
  std::vector<float> host(side * side);
  std::mt19937 generator(24);  // NOLINT(bugprone-random-generator-seed)
  for (float& x : host) x = std::uniform_real_distribution<float>(-1, 1)(generator);
  float *a = allocate(side * side, 0), *c = allocate(side * side, 0);
  cublasSetVector(side * side, sizeof(float), host.data(), 1, a, 1);
  cublasSgemm(h, N, N, side, side, side, &one, a, side, a, side, &zero, c, side);
  cublasGetVector(side * side, sizeof(float), c, 1, host.data(), 1);
  for (int i = 0; i < side * side; i += 97) std::printf("%a\n", host[i]);
  cudaFree(a);
  cudaFree(c);
}

int main(int, char** argv) {
  const std::string_view name = argv[1];
  cublasHandle_t h = nullptr;
  cublasCreate(&h);
  cudaStream_t stream = nullptr;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  float *a = allocate(n * n, n * n), *c = allocate(n * n, 0), *managed = nullptr;
  cudaMallocManaged(&managed, sizeof(float));
  float host[n * n] = {};
  cudaDeviceSynchronize();

  const auto square = [&](const float* x, int ld, const float* beta, float* result) {
    cublasSgemm(h, N, N, n, n, n, &one, x, ld, x, ld, beta, result, n);  // product
  };
  if (name == "overrun") square(a, n + 1, &zero, c);
  if (name == "result-overrun") square(a, n, &zero, c + 1);
  if (name == "host-pointer") square(host, n, &zero, c);
  if (name == "unset-input") square(c, n, &zero, a);
  if (name == "unset-result") square(a, n, &one, c);
  if (name == "in-place") square(a, n, &zero, a);
  if (name == "device-scalar") square(a, n, a, c);
  if (name == "host-scalar") {
    cublasSetPointerMode(h, CUBLAS_POINTER_MODE_DEVICE);
    square(a, n, &zero, c);
  }
  if (name == "freed") {
    float* gone = allocate(n * n, n * n);
    cudaFree(gone);
    square(gone, n, &zero, c);
  }
  if (name == "destroyed") {
    cublasDestroy(h);
    square(a, n, &zero, c);
    cublasCreate(&h);
  }
  if (name == "leading-dimension") {
    square(a, n - 1, &zero, c);
    std::puts(cudaGetErrorName(cudaGetLastError()));
  }
  if (name == "kernel-race") {
    fill<<<1, n, 0, stream>>>(a);
    square(a, n, &zero, c);
  }
  if (name == "host-race") {
    cublasScopy(h, 1, a, 1, managed, 1);
    std::printf("%g\n", *managed);  // host-race
  }
  if (name == "host-list") {
    float* list[] = {a, c};
    cublasSgemvBatched(h, N, n, n, &one, list, n, list, 1, &zero, list + 1, 1, 1);  // host-list
  }
  if (name == "gaps") {  // two streams write alternate elements, and read only what is set
    cublasScopy(h, n, a, 1, c, 2);
    cublasSetStream(h, stream);
    cublasScopy(h, n, a, 1, c + 1, 2);
    cublasSasum(h, n, c + 1, 2, managed);
    std::printf("%g\n", *managed);
  }
  if (name == "complex") cublasCscal(h, 0, nullptr, nullptr, 1);  // complex
  if (name == "bits") print_product(h);

  cublasDestroy(h);
  cudaStreamDestroy(stream);
  for (float* memory : {a, c, managed}) cudaFree(memory);
}
