// The generator of `fused`, held to the statistical tests of lesson 02.
#include "common/inputs.hpp"
#include "common/thread.cuh"
#include "steps/parts/xoshiro.cuh"
#include "tools/harness/machine.hpp"
#include "tools/harness/statistics.hpp"
#include "tools/harness/testing/testing.hpp"

namespace {

// What differs between two neighbouring values of the array, whose correlation is tested.
enum class Neighbours : std::uint8_t { draws, streams, rounds, seeds };

constexpr unsigned threads = 256;
constexpr unsigned draws = 64;  // by each thread

__global__ void draw(std::uint64_t seed, Neighbours neighbours, float* values) {
  const std::size_t thread = lab::thread_index();
  Xoshiro generator(neighbours == Neighbours::seeds ? seed + thread : seed,
                    neighbours <= Neighbours::streams ? thread : 0,
                    neighbours == Neighbours::rounds ? thread << 31 : 0);
  for (unsigned i = 0; i < draws; ++i) {
    const std::size_t place =
        neighbours == Neighbours::draws ? thread * draws + i : i * lab::thread_count() + thread;
    values[place] = generator.uniform();
  }
}

__global__ void draw_from(uint4 state, unsigned count, std::uint32_t* bits, float* first_uniform) {
  Xoshiro generator(state);
  for (unsigned i = 0; i < count; ++i) bits[i] = generator.bits();
  *first_uniform = Xoshiro(state).uniform();
}

}  // namespace

TEST_CASE("xoshiro128+ gives the known answers, and its floats are never 0 or 1") {
  lab::need_device();
  const std::vector<std::uint32_t> known{5, 12295, 25178119, 27286542, 39879690, 1140358681};
  const auto bits = lab::device_array<std::uint32_t>(known.size());
  const auto uniform = lab::device_array<float>(1);
  draw_from<<<1, 1>>>({1, 2, 3, 4}, known.size(), bits.get(), uniform.get());
  for (std::size_t i = 0; i < known.size(); ++i) CHECK(lab::fetch(bits.get() + i) == known[i]);
  CHECK(lab::fetch(uniform.get()) == 0x1p-24f);
  draw_from<<<1, 1>>>({~0U, 0, 0, 0}, 0, bits.get(), uniform.get());
  CHECK(lab::fetch(uniform.get()) == 1 - 0x1p-24f);
}

TEST_CASE("xoshiro128+ passes the statistical tests, along its streams and across them") {
  lab::need_device();
  const std::size_t n = lab::default_size(1 << 26, 1 << 18);
  const auto values = lab::device_array<float>(n);
  for (const Neighbours neighbours :
       {Neighbours::draws, Neighbours::streams, Neighbours::rounds, Neighbours::seeds}) {
    for (const std::uint64_t seed : {std::uint64_t{0}, lab::random_bits(1, 0)}) {
      CAPTURE(neighbours);
      CAPTURE(seed);
      draw<<<n / draws / threads, threads>>>(seed, neighbours, values.get());
      CUDA_CHECK(cudaGetLastError());
      lab::require_right(
          lab::check_statistics(values.get(), n, lab::Shape::uniform, lab::Kind::pseudo_random));
    }
  }
}
