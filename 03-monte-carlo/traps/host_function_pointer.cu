// Passes an integrand to a kernel, which evaluates it at 3. To build and run it, from this folder:
//
//   nvcc -std=c++20 -O2 -arch=native -lineinfo host_function_pointer.cu -o trap
//   ./trap
#include <cstdio>

#include "../../common/owners.hpp"
#include "../../common/program.hpp"

__host__ __device__ float square(float x) { return x * x; }

// The same function as a functor: an object whose type says which code to run.
struct Square {
  __device__ float operator()(float x) const { return square(x); }
};

template <class F>
__global__ void evaluate(F f, float* out) {
  *out = f(3);
}

int main() try {
  const auto out = lab::device_array<float>(1);
  evaluate<<<1, 1>>>(&square, out.get());
  CUDA_CHECK(cudaGetLastError());
  CUDA_CHECK(cudaDeviceSynchronize());

  const float value = lab::fetch(out.get());
  std::printf("the square of 3 is %g: %s\n", value, value == 9 ? "right" : "WRONG");
  return value == 9 ? 0 : 1;
} catch (const std::exception& error) {
  return lab::report_failure(error);
}
