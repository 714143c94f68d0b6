// Lets one program hold many kernels, each with a name, and time those that its arguments name.
// It builds with nvcc for a card, and with nvcc-emu.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

// A family is a function that makes its data, and then calls measure() for each of its kernels.
struct Family {
  Family(const char* name, void (*run)());
};
#define FAMILY(name)                        \
  static void name();                       \
  static Family name##_family(#name, name); \
  static void name()

// `launch` makes exactly one launch. Kernels of one family that have the same `problem` are rivals:
// they do the same job.
void measure(const std::string& problem, const std::string& method,
             const std::function<void()>& launch);

// The same numbers on every run.
std::uint32_t random_bits();
inline float random_fraction() { return static_cast<float>(random_bits() >> 8) / (1 << 24); }

// Device memory, filled by a copy, so that the only launches are the measured ones.
template <class T>
class Array {
 public:
  explicit Array(std::size_t count) {
    cudaMalloc(&data_, count * sizeof(T));
    cudaMemset(data_, 0, count * sizeof(T));
  }
  template <class Make>
  Array(std::size_t count, Make make) {
    std::vector<T> values(count);
    for (std::size_t i = 0; i < count; ++i) values[i] = make(i);
    cudaMalloc(&data_, count * sizeof(T));
    cudaMemcpy(data_, values.data(), count * sizeof(T), cudaMemcpyHostToDevice);
  }
  Array(const Array&) = delete;
  ~Array() { cudaFree(data_); }

  operator T*() const { return data_; }
  template <class Other>
  [[nodiscard]] Other* as() const {
    return reinterpret_cast<Other*>(data_);
  }

 private:
  T* data_ = nullptr;
};

template <class T = float>
Array<T> fractions(std::size_t count) {
  return Array<T>(count, [](std::size_t) { return T(random_fraction()); });
}

inline std::string named(const std::string& problem, long size) {
  return problem + '-' + std::to_string(size);
}
inline unsigned blocks_of(unsigned threads, std::size_t count) {
  return (count + threads - 1) / threads;
}

__device__ inline int thread_index() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ inline int thread_count() { return gridDim.x * blockDim.x; }

template <class T>
__device__ T warp_sum(T value) {
  for (int distance = 16; distance > 0; distance /= 2)
    value += __shfl_xor_sync(~0U, value, distance);
  return value;
}
