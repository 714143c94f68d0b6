// Times cuRAND's host API on a million numbers. To build and run it, from this folder:
//
//   nvcc -std=c++20 -O2 -arch=native -lineinfo startup_time.cu -lcurand -o trap
//   ./trap
#include <algorithm>
#include <cstdio>

#include "../../common/curand.hpp"
#include "../../common/owners.hpp"
#include "../../common/program.hpp"
#include "../../common/timer.hpp"

double generation_ms(curandGenerator_t generator, float* out, std::size_t n) {
  const lab::Timer timer;
  CURAND_CHECK(curandGenerateUniform(generator, out, n));
  return timer.elapsed_ms();
}

int main() try {
  constexpr std::size_t n = 1 << 20;
  const auto out = lab::device_array<float>(n);
  curandGenerator_t generator = nullptr;
  CURAND_CHECK(curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_XORWOW));

  const double reported_ms = generation_ms(generator, out.get(), n);

  double best_ms = reported_ms;
  for (int i = 0; i < 9; ++i) best_ms = std::min(best_ms, generation_ms(generator, out.get(), n));
  CURAND_CHECK(curandDestroyGenerator(generator));

  const bool right = reported_ms <= 5 * best_ms;
  std::printf("a million values seem to take %.3f ms, and take %.3f ms when repeated: %s\n",
              reported_ms, best_ms, right ? "right" : "WRONG");
  return right ? 0 : 1;
} catch (const std::exception& error) {
  return lab::report_failure(error);
}
