#include <cmath>

#include "tools/harness/exercise_values.hpp"

extern "C" {
struct tally;
tally* tally_create(std::size_t n);
int tally_add(tally* handle, const float* x);
int tally_read(tally* handle, float* totals);
void tally_destroy(tally* handle);
}

lab::CheckedSizes lab::checked_sizes() { return past_four_million; }

namespace {

using Handle = std::unique_ptr<tally, decltype(&tally_destroy)>;

lab::Verdict check_refusal() try {
  const Handle huge(tally_create(std::size_t{1} << 48), tally_destroy);
  cudaGetLastError();  // an answer that checks its calls by hand leaves that failure standing
  if (!huge) return {};
  return lab::wrong("asked for 2^48 totals: expected a null pointer from tally_create");
} catch (...) {
  return lab::wrong("asked for 2^48 totals: an exception crossed the C interface");
}

}  // namespace

lab::Verdict lab::check_answer(Attempt& attempt) {
  // The first handle gets two arrays. The second gets one, and at most sizes is shorter.
  const std::size_t n = attempt.n;
  const std::size_t shorter = attempt.is_counted ? n : n - std::min<std::size_t>(n, 3);
  attempt.announce(text("handles of ", n, " and ", shorter, " totals"));
  const Handle first(tally_create(n), tally_destroy);
  const Handle second(tally_create(shorter), tally_destroy);
  if (!first || !second) return wrong("expected a handle from tally_create, got a null pointer");

  std::vector<float> x(2 * n + 1);
  for (std::size_t i = 0; i < x.size(); ++i) x[i] = static_cast<float>(attempt.nonzero(i, 999)) / 2;
  const float* const y = x.data() + n;
  std::vector<float> totals(n + shorter + 1, NAN);
  bool failed = false;
  attempt.run([&] {
    // Reading in between must not disturb the totals. It is left out where the copies are counted.
    failed = tally_add(first.get(), x.data()) ||
             (n < 2000 && tally_read(first.get(), totals.data())) || tally_add(second.get(), y) ||
             tally_add(first.get(), y) || tally_read(first.get(), totals.data()) ||
             tally_read(second.get(), totals.data() + n);
  });
  if (failed) return wrong("expected status 0 from tally_add and tally_read");

  Verdict verdict = compare(
      totals.data(), n, [&](std::size_t i) { return x[i] + y[i]; },
      [&](std::size_t i) { return text("the first handle was given ", x[i], " and ", y[i]); });
  if (verdict.outcome != Outcome::right) return verdict;
  verdict = compare(
      totals.data() + n, shorter, [&](std::size_t i) { return y[i]; },
      [&](std::size_t i) { return text("the second handle was given ", y[i]); });
  return verdict.outcome == Outcome::right && n == 5003 ? check_refusal() : verdict;
}
