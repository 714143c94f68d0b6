#include <cmath>

#include "../../steps/philox_reference.hpp"
#include "tools/harness/exercise_values.hpp"

void roll(int* dice, std::size_t n, unsigned long long seed);

lab::CheckedSizes lab::checked_sizes() { return past_four_million; }

lab::Verdict lab::check_answer(Attempt& attempt) {
  const std::size_t n = attempt.n;
  // With this seed the first uniform is exactly 1, and a die must not show 7.
  const std::uint64_t seed = n == 33 ? 16390493 : attempt.seed;
  const auto dice = device_array<int>(n);
  poison(dice.get(), n);
  attempt.run([&] { roll(dice.get(), n, seed); });

  std::vector<int> rolled(n);
  CUDA_CHECK(cudaMemcpy(rolled.data(), dice.get(), n * sizeof(int), cudaMemcpyDeviceToHost));
  const auto u_at = [&](std::size_t i) { return to_uniform(philox(seed, 0, i)[0]); };
  const auto face = [](double scaled) { return std::min(1 + static_cast<int>(scaled), 6); };
  // Within rounding of a border, float and double give different faces, and either will do.
  const auto expected_at = [&](std::size_t i) {
    const double scaled = 6.0 * u_at(i);
    return rolled[i] == face(scaled - 1e-6) ? rolled[i] : face(scaled + 1e-6);
  };
  return compare(rolled.data(), n, expected_at,
                 [&](std::size_t i) { return text("seed = ", seed, " and u = ", u_at(i)); });
}
