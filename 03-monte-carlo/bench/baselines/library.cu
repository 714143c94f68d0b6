// No kernel of our own, and no buffer: CUB's reduction reads from an iterator that calls cuRAND's
// Philox. It has the same float samples and double sums as `fused`.
#include <curand_kernel.h>
#include <thrust/iterator/counting_iterator.h>

#include <cub/device/device_reduce.cuh>
#include <cuda/std/functional>

#include "common/inputs.hpp"
#include "common/owners.hpp"
#include "methods.hpp"
#include "steps/parts/slices.hpp"

namespace {

// Each item of the reduction is a group of samples, added as floats. Twice as many would save 1% of
// the time, but their sum could round by more than `float_rounding` allows.
constexpr unsigned samples_per_item = 16;

template <class F>
struct SampleItem {
  F f;
  std::uint64_t key;
  unsigned samples;  // in all the items

  __device__ Sums operator()(unsigned item) const {
    float points[4][F::dimensions];
    float values = 0;
    float squares = 0;
    const auto add = [&](const float* point) {
      const float value = f.at(point);
      values += value;
      squares += (value - f.typical) * (value - f.typical);
    };
    if (item < samples / samples_per_item) {
#pragma unroll
      for (unsigned call = 0; call < samples_per_item / 4; ++call) {
        draw_four(item, call, points);
        for (const auto& point : points) add(point);
      }
    } else {
#pragma unroll 1  // only the last item can be short, so keep its code small
      for (unsigned call = 0; call < samples % samples_per_item; ++call) {
        draw_four(item, call, points);
        add(points[0]);
      }
    }
    return {values, squares};
  }

  // Philox gives four numbers a call, so one call for each axis makes four points.
  __device__ void draw_four(std::uint64_t item, unsigned call,
                            float (*points)[F::dimensions]) const {
    for (int axis = 0; axis < F::dimensions; ++axis) {
      curandStatePhilox4_32_10_t state;
      curand_init(key, call * F::dimensions + axis, 4 * item, &state);
      const uint4 bits = curand4(&state);
      points[0][axis] = place(bits.x);
      points[1][axis] = place(bits.y);
      points[2][axis] = place(bits.z);
      points[3][axis] = place(bits.w);
    }
  }

  // curand_uniform and the stretch to the domain, in one multiply-add, as `fused` does it.
  __device__ float place(unsigned bits) const {
    return fmaf(static_cast<float>(bits), f.width * 0x1p-32f, f.from + f.width * 0x1p-33f);
  }
};

class Libraries : public Method {
 public:
  Estimate integrate(const Problem& problem) override {
    return std::visit(
        [&](auto f) { return sample(on_unit_cube<float>(f, problem), problem.n, problem.seed); },
        problem.integrand);
  }

 private:
  template <class F>
  Estimate sample(F f, std::uint64_t n, std::uint64_t seed) {
    Sums sums;
    for (Slices slice(n, max_float_slice); slice.next();) {
      const SampleItem<F> sample_item{f, lab::random_bits(seed, slice.first()),
                                      static_cast<unsigned>(slice.size())};
      const auto items = static_cast<int>(lab::ceil_div(slice.size(), samples_per_item));
      std::size_t bytes = storage_bytes;
      CUDA_CHECK(cub::DeviceReduce::TransformReduce(
          storage_.get(), bytes, thrust::counting_iterator<unsigned>(0), total_.get(), items,
          cuda::std::plus<Sums>{}, sample_item, sums));
      CUDA_CHECK(cudaStreamSynchronize(nullptr));
      sums = *total_;
    }
    // CUB chooses its own grid, which has at least one block.
    return estimate_from(sums, f.typical, n, float_rounding + double_rounding(n, block_size));
  }

  static constexpr std::size_t storage_bytes = 1 << 20;
  lab::DevicePtr<char> storage_ = lab::device_array<char>(storage_bytes);
  lab::PinnedPtr<Sums> total_ =
      lab::pinned_array<Sums>(1);  // CUB writes straight to the host, which saves a copy
};

}  // namespace

std::unique_ptr<Method> with_libraries(std::uint64_t /*n*/) {
  return std::make_unique<Libraries>();
}
