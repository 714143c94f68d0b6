#include "tools/harness/exercise_values.hpp"

void label(const int* starts, int count, int* labels);

lab::CheckedSizes lab::checked_sizes() { return past_a_million; }

namespace {

// Below the large size, there are so few that even a launch for each cannot fill the pool.
std::vector<int> lengths_for(const lab::Attempt& attempt) {
  const int n = static_cast<int>(attempt.n);
  std::vector<int> lengths(attempt.is_large ? n : std::min(n, 2003));
  const std::size_t between_long = attempt.is_large ? 100'000 : 50;
  for (std::size_t segment = 0; segment < lengths.size(); ++segment) {
    const int short_limit = attempt.is_large ? 3 : 8;
    lengths[segment] = attempt.number(segment, segment % between_long == 1 ? 5000 : short_limit);
  }
  if (n == 1) lengths[0] = 3;
  if (n == 33) {  // either side of every likely border between short and long
    for (int i = 0; i < 21; ++i) lengths[2 + i] = (32 << i / 3) + i % 3 - 1;
  }
  if (attempt.is_large) lengths.back() = n;  // longer than a child's fixed grid
  return lengths;
}

}  // namespace

lab::Verdict lab::check_answer(Attempt& attempt) {
  std::vector<int> starts{0};
  std::vector<int> expected;
  int count = 0;
  for (const int length : lengths_for(attempt)) {
    expected.insert(expected.end(), length, count++);
    starts.push_back(starts.back() + length);
  }
  attempt.announce(text("count = ", count, " and ", expected.size(), " labels"));
  attempt.elements = expected.size();
  const auto on_device = device_array<int>(starts.size(), [&](std::size_t i) { return starts[i]; });
  const auto labels = device_array<int>(expected.size());
  poison(labels.get(), expected.size());
  attempt.run([&] { label(on_device.get(), count, labels.get()); });
  return compare(
      labels.get(), expected.size(), [&](std::size_t i) { return expected[i]; },
      [&](std::size_t i) {
        const int segment = expected[i];
        return text("segment ", segment, " is [", starts[segment], ", ", starts[segment + 1], ")");
      });
}
