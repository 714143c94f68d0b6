// Kernels to trace and to step through. Three have a mistake that breaks no rule, marked "planted".
//
//   kernels NAME [N]
#include <cuda_fp16.h>

#include <cstdio>
#include <string>

__global__ void reduce(const float* x, float* sums) {
  __shared__ float partial[128];
  const int t = threadIdx.x;
  partial[t] = x[blockIdx.x * blockDim.x + t];
  __syncthreads();
  for (int half = blockDim.x / 2; half > 1; half /= 2) {  // planted
    if (t < half) {
      partial[t] += partial[t + half];
    }
    __syncthreads();
  }
  if (t == 0) sums[blockIdx.x] = partial[0];
}

template <int side>
__global__ void multiply(const float* a, const float* b, float* c, int n) {
  __shared__ float a_tile[side][side];
  __shared__ float b_tile[side][side];
  const int x = threadIdx.x, y = threadIdx.y;
  const int row = blockIdx.y * side + y, column = blockIdx.x * side + x;
  float sum = 0;
  for (int first = 0; first < n; first += side) {
    a_tile[y][x] = a[row * n + first + x];
    b_tile[x][y] = b[(first + y) * n + column];  // planted
    __syncthreads();
    for (int k = 0; k < side; ++k) {
      sum += a_tile[y][k] * b_tile[k][x];
    }
    __syncthreads();
  }
  c[row * n + column] = sum;
}

// The sum of exp(x - largest) over a row, in one pass.
__global__ void softmax_sum(const float* x, float* sums, int length) {
  float largest = -INFINITY;
  float sum = 0;
  for (int i = 0; i < length; ++i) {
    const float value = x[threadIdx.x * length + i];
    largest = fmaxf(largest, value);  // planted
    sum += expf(value - largest);
  }
  sums[threadIdx.x] = sum;
}

__device__ __forceinline__ int halve(int even) { return even / 2; }

__device__ int next_term(int term) {
  if (term % 2 == 0) {
    return halve(term);
  }
  return 3 * term + 1;
}

__global__ void collatz(int* lengths) {
  int term = threadIdx.x + 1;
  int length = 0;
  while (term != 1) {
    term = next_term(term);
    ++length;
  }
  lengths[threadIdx.x] = length;
}

// Only one block leaves out its barrier, and only in one pass.
__global__ void rotate(int* out, unsigned racing_block, int passes) {
  __shared__ int ring[64];
  const int t = threadIdx.x;
  int value = t;
  for (int pass = 0; pass < passes; ++pass) {
    ring[t] = value;
    if (blockIdx.x != racing_block || pass != passes / 2) __syncthreads();
    value = ring[(t + 32) % 64] + 1;
    __syncthreads();
  }
  out[blockIdx.x * 64 + t] = value;
}

enum Colour { red, green };
struct Named {
  short id;
};
struct Particle : Named {
  float2 position;
  int charge : 3;
};

__device__ int factorial(int n) { return n < 2 ? 1 : n * factorial(n - 1); }

__device__ void bump(float& target) { target += 0.5F; }

__global__ void types(const half* halves, double* out, Particle given) {
  const int t = threadIdx.x;
  const half small = halves[0];
  const long long large = -(1LL << 40) - t;
  const double third = 1.0 / (3 + t);
  const Colour colour = t % 2 ? green : red;
  Particle own = given;
  own.charge = -2;
  float row[6] = {};
  row[t % 6] = 7;
  bump(row[1]);
  const double* mine = out + t;
  int sometimes;  // NOLINT: it is left unset in most lanes on purpose
  if (t < 2) sometimes = factorial(t + 3);
  const float root = sqrtf(5.0F - t);  // </script><img src=x onerror="document.title='run'">
  out[t] = __half2float(small) + large + third + int{colour} + own.position.x + row[1] + root;
  if (t < 2) out[t] = *mine + sometimes;
}

__global__ void copy(const float* from, float* to) {
  __shared__ float staged[32];
  staged[threadIdx.x] = from[threadIdx.x];
  __syncwarp();
  to[threadIdx.x] = staged[31 - threadIdx.x];
}

struct Storage {
  ulonglong2 words[8];
};

// It divides its dynamic shared memory between two types, and uses storage as CUB does.
__global__ void carve(float* out) {
  extern __shared__ char bytes[];
  __shared__ Storage storage;
  const int steps[] = {3, 5, 7, 11, 13, 17, 19, 23};
  auto* keys = reinterpret_cast<int*>(bytes);
  auto* weights = reinterpret_cast<double*>(keys + 8);
  const auto halved = [](int whole) { return whole / 2.0; };
  keys[threadIdx.x] = steps[threadIdx.x];
  weights[threadIdx.x] = halved(keys[threadIdx.x]);
  int* marks = reinterpret_cast<int*>(&storage);
  marks[threadIdx.x] = -1;
  out[threadIdx.x] = weights[threadIdx.x];
}

__global__ void fill(int* out) { out[blockIdx.x * blockDim.x + threadIdx.x] = 1; }

__global__ void add_one(const int* from, int* to) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  to[i] = from[i] + 1;
}

// Its values do not compress, and the NaN comes halfway.
__global__ void churn(float* out, int passes) {
  __shared__ unsigned last[64];
  unsigned state = threadIdx.x * threadIdx.x;
  float ratio = 1;
  for (int pass = 0; pass < passes; ++pass) {
    state = (state ^ state >> 7) * 1664525 + 1013904223;
    if (pass == passes / 4) last[threadIdx.x] = pass;
    ratio = static_cast<float>(2 * pass - passes) / static_cast<float>(2 * pass - passes);
  }
  out[threadIdx.x] = ratio + state + last[threadIdx.x];
}

template <class T>
T* numbers(int count) {
  T* array = nullptr;
  cudaMallocManaged(&array, count * sizeof(T));
  for (int i = 0; i < count; ++i) array[i] = static_cast<T>(i % 97);
  return array;
}

int main(int argc, char** argv) {
  const std::string name = argc > 1 ? argv[1] : "";
  const int n = argc > 2 ? std::stoi(argv[2]) : 32;
  auto* in = numbers<float>(name == "long-multiply" ? n * n : 1 << 18);
  auto* out = numbers<float>(1 << 18);
  int *first = nullptr, *second = nullptr;
  cudaMalloc(&first, sizeof(int) << 16);
  cudaMalloc(&second, sizeof(int) << 16);
  auto* halves = numbers<half>(1);
  halves[0] = 1.5F;

  if (name == "reduce") reduce<<<4, 128>>>(in, out);
  if (name == "multiply") multiply<16><<<dim3(n / 16, n / 16), dim3(16, 16)>>>(in, in + 50, out, n);
  if (name == "long-multiply") multiply<32><<<1, dim3(32, 32)>>>(in, in, out, n);
  if (name == "softmax") softmax_sum<<<1, 32>>>(in, out, 4);
  if (name == "collatz") collatz<<<1, 40>>>(first);
  if (name == "race") rotate<<<700, 64>>>(first, 613, n);
  if (name == "long-race") rotate<<<2, 64>>>(first, 1, n);
  if (name == "types") types<<<1, 8>>>(halves, reinterpret_cast<double*>(out), {{9}, {1, 2}, 1});
  if (name == "copy") copy<<<1, 32>>>(in + 7, out);
  if (name == "carve") carve<<<1, 8, 96>>>(out);
  if (name == "overrun") fill<<<257, 256>>>(first);
  if (name == "churn") churn<<<1, 64>>>(out, n);
  if (name == "unset") {  // which is reported two launches later, when it reaches the host
    fill<<<200, 256>>>(first);
    add_one<<<256, 256>>>(first, second);
    add_one<<<256, 256>>>(second, first);
    cudaMemcpy(out, first, sizeof(int) << 16, cudaMemcpyDeviceToHost);
  }
  std::printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
  cudaDeviceReset();
}
