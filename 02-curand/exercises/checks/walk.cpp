#include "../../steps/philox_reference.hpp"
#include "tools/harness/exercise_values.hpp"

void walk(int* position, std::size_t n, unsigned long long seed, int taken, int steps);

lab::CheckedSizes lab::checked_sizes() { return past_four_million; }

namespace {

struct Call {
  int taken;
  int steps;
};

// At a small size: a walk from the start, its sequel, a pause, and one that is joined midway.
std::vector<Call> calls_for(const lab::Attempt& attempt) {
  if (attempt.is_large) return {{2, 1}};
  const int first = 5 + attempt.number(attempt.n, 10);
  const int second = 5 + attempt.number(attempt.n + 1, 10);
  if (attempt.n > 2000) return {{first, second}};
  return {{0, first}, {first, second}, {first + second, 0}, {257 + first, 33 + second}};
}

}  // namespace

lab::Verdict lab::check_answer(Attempt& attempt) {
  const std::size_t n = attempt.n;
  const auto start = [&](std::size_t i) { return attempt.nonzero(i, 100); };
  return check_each(calls_for(attempt), [&](const Call& call) {
    attempt.announce(text("n = ", n, ", taken = ", call.taken, " and steps = ", call.steps));
    const auto position = device_array<int>(n, start);
    attempt.run([&] { walk(position.get(), n, attempt.seed, call.taken, call.steps); });
    const auto move = [&](std::size_t walker, std::size_t step) {
      return philox(attempt.seed, step / 4, walker)[step % 4] % 2 == 1 ? 1 : -1;
    };
    const int end = call.taken + call.steps;
    const auto expected_at = [&](std::size_t i) {
      int place = start(i);
      for (int step = call.taken; step < end; ++step) place += move(i, step);
      return place;
    };
    return compare(position.get(), n, expected_at, [&](std::size_t i) {
      return text("the walker starts at ", start(i), " and moves by ",
                  listed(call.taken, end, [&](std::size_t step) { return move(i, step); }));
    });
  });
}
