#include <cmath>

#include "tools/harness/exercise_values.hpp"

void smooth(const float* host_in, float* host_out, std::size_t n);

lab::CheckedSizes lab::checked_sizes() { return past_four_million; }

lab::Verdict lab::check_answer(Attempt& attempt) {
  const std::size_t n = attempt.n;
  const auto in_at = [&](std::size_t i) { return static_cast<float>(attempt.nonzero(i, 999)) / 2; };
  std::vector<float> in(n);
  std::vector<float> out(n, NAN);
  for (std::size_t i = 0; i < n; ++i) in[i] = in_at(i);
  attempt.run([&] { smooth(in.data(), out.data(), n); });
  const auto left = [](std::size_t i) { return i > 0 ? i - 1 : i; };
  const auto right = [&](std::size_t i) { return i + 1 < n ? i + 1 : i; };
  return compare(
      out.data(), n, [&](std::size_t i) { return (in[left(i)] + 2 * in[i] + in[right(i)]) / 4; },
      [&](std::size_t i) {
        return text("in[", left(i), "] to in[", right(i), "] are ",
                    listed(left(i), right(i) + 1, in_at));
      });
}
