#include <cmath>

#include "tools/harness/exercise_values.hpp"

extern "C" int clamp_floats(float* x, std::size_t n, float low, float high);

lab::CheckedSizes lab::checked_sizes() { return past_four_million; }

namespace {

struct Call {
  const char* name;
  float* x;
  std::size_t n;
  float low;
  float high;
  int status;
};

lab::Verdict check_status(const Call& call) try {
  const int status = clamp_floats(call.x, call.n, call.low, call.high);
  if (status == call.status) return {};
  return lab::wrong(lab::text(call.name, ": expected status ", call.status, ", got ", status));
} catch (...) {
  return lab::wrong(lab::text(call.name, ": an exception crossed the C interface"));
}

lab::Verdict check_values(lab::Attempt& attempt, float low, float high) {
  const std::size_t n = attempt.n;
  const auto x_at = [&](std::size_t i) { return static_cast<float>(attempt.nonzero(i, 999)) / 2; };
  std::vector<float> x(n);
  for (std::size_t i = 0; i < n; ++i) x[i] = x_at(i);
  lab::Verdict verdict;
  attempt.run([&] { verdict = check_status({"with sound arguments", x.data(), n, low, high, 0}); });
  const std::string limits = lab::text("low = ", low, " and high = ", high);
  if (verdict.outcome != lab::Outcome::right) return where(verdict, limits);
  return lab::compare(
      x.data(), n, [&](std::size_t i) { return std::clamp(x_at(i), low, high); },
      [&](std::size_t i) { return lab::text("x[i] was ", x_at(i), ", ", limits); });
}

}  // namespace

lab::Verdict lab::check_answer(Attempt& attempt) {
  const float low = static_cast<float>(attempt.number(attempt.n, 200)) - 300.25f;
  std::vector<float> highs{low + 400};
  if (attempt.n == 33) highs = {low + 400, low, -50, INFINITY};
  Verdict verdict = check_each(highs, [&](float high) { return check_values(attempt, low, high); });
  if (verdict.outcome != Outcome::right || attempt.n != 2) return verdict;

  float one = 0.5f;
  const std::vector<Call> calls{{"with a null x", nullptr, 1, 0, 1, 1},
                                {"with a null x and n = 0", nullptr, 0, 0, 1, 0},
                                {"with low > high", &one, 1, 1, 0, 1},
                                {"asked for 2^48 floats", &one, std::size_t{1} << 48, 0, 1, 2}};
  verdict = check_each(calls, check_status);
  cudaGetLastError();  // an answer that checks its calls by hand leaves that failure standing
  return verdict;
}
