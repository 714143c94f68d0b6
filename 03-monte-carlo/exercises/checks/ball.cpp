#include <cmath>

#include "tools/harness/exercise_values.hpp"

#define QUALIFIERS static inline
#include <curand_kernel.h>

double ball_volume(std::size_t n, float radius, unsigned long long seed);

lab::CheckedSizes lab::checked_sizes() { return past_four_million; }

lab::Verdict lab::check_answer(Attempt& attempt) {
  const std::size_t n = attempt.n;
  const float radius = n == 1025 ? 1 : 0.5f + 0.5f * random_float(attempt.seed, 0);
  double volume = NAN;
  attempt.run([&] { volume = ball_volume(n, radius, attempt.seed); });

  // A dart within rounding of the surface may fall on either side.
  double inside = 0;
  double doubtful = 0;
  for (std::size_t i = 0; i < n; ++i) {
    curandStatePhilox4_32_10_t state;
    curand_init(attempt.seed, i, 0, &state);
    const float4 u = curand_uniform4(&state);
    const double distance = std::hypot(double{u.x}, double{u.y}, double{u.z});
    inside += distance < radius;
    doubtful += std::abs(distance - radius) < 1e-6;
  }
  const double per_dart = n == 0 ? 0 : 8 / static_cast<double>(n);
  if (std::abs(volume - inside * per_dart) <= doubtful * per_dart + 1e-6) return {};
  return wrong(text("expected ", inside * per_dart, ", got ", volume, ", where radius = ", radius,
                    " and ", inside, " of the darts are inside"));
}
