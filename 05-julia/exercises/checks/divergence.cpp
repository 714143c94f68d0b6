#include "tools/harness/exercise_values.hpp"

void mix(unsigned* x, std::size_t n, int rounds);

lab::CheckedSizes lab::checked_sizes() { return past_four_million; }

lab::Verdict lab::check_answer(Attempt& attempt) {
  const std::size_t n = attempt.n;
  // The limit on instructions in exercises.ini is for 64 rounds.
  int rounds = n == 1023 ? 0 : 1 + attempt.number(n, 70);
  if (n > 2000) rounds = attempt.is_large ? 3 : 64;
  const auto x_at = [&](std::size_t i) {
    return static_cast<unsigned>(random_bits(attempt.seed, i));
  };
  const auto x = device_array<unsigned>(n, x_at);
  attempt.run([&] { mix(x.get(), n, rounds); });
  const auto expected_at = [&](std::size_t i) {
    unsigned bits = x_at(i);
    for (int round = 0; round < rounds; ++round) {
      if (i % 2 == 0) {
        bits ^= bits << 13;
        bits ^= bits >> 17;
        bits ^= bits << 5;
      } else {
        bits = (bits ^ (bits >> 15)) * 0x2c1b3c6d + 1;
      }
    }
    return bits;
  };
  return compare(x.get(), n, expected_at, [&](std::size_t i) {
    return text("x[i] was ", x_at(i), " and rounds = ", rounds);
  });
}
