#include <algorithm>
#include <limits>

#include "keys.hpp"
#include "steps.hpp"
#include "tools/harness/testing/testing.hpp"

namespace {

template <class Key, class Sort>
void require_sorted_by(Sort sort, const std::vector<Key>& input, Pivots pivots = Pivots::sampled) {
  lab::need_device();
  const unsigned n = input.size();
  std::vector<Key> expected = input;
  std::sort(expected.begin(), expected.end());
  const auto scratch = lab::device_array<char>(scratch_bytes_for<Key>(n));
  const auto keys = lab::device_array<Key>(n, [&](std::size_t i) { return input[i]; });
  const auto status = lab::device_array<Status>(1, [](std::size_t) { return Status::sorted; });
  sort(Job<Key>{keys.get(), n, scratch.get(), scratch_bytes_for<Key>(n), status.get(), pivots});
  CAPTURE(n);
  REQUIRE(lab::fetch(status.get()) == Status::sorted);
  lab::require_right(lab::compare(keys.get(), n, [&](std::size_t i) { return expected[i]; }));
}

template <class Key>
auto with_plan(int levels, unsigned buckets) {
  return [=](const Job<Key>& job) { Steps<Key>::multi_pivot_by_plan(job, levels, buckets); };
}

// The plain steps and `recursive` are left out of long inputs, since they are slow.
template <class Key>
void require_sorts(const std::vector<Key>& input) {
  if (input.size() < 1000) {
    require_sorted_by(Steps<Key>::plain_recursive, input);
    require_sorted_by(Steps<Key>::recursive, input);
  }
  if (input.size() <= 5000) {
    require_sorted_by(Steps<Key>::device_levels, input);
    require_sorted_by(Steps<Key>::host_levels, input);
  }
  require_sorted_by(Steps<Key>::parallel_partition, input);
  require_sorted_by(Steps<Key>::iterative, input);
  require_sorted_by(Steps<Key>::multi_pivot, input);
  require_sorted_by(with_plan<Key>(2, 3), input);
}

template <class Key>
void require_extremes_sort() {
  constexpr Key largest = std::numeric_limits<Key>::max();
  for (const unsigned n : {17, 5000}) {
    require_sorts(std::vector<Key>(n, largest));
    std::vector<Key> keys = make_keys<Key>("uniform", n, n);
    const Key extremes[] = {0, 1, largest / 2, largest / 2 + 1, largest - 1, largest};
    for (unsigned i = 0; i < n; i += 2) keys[i] = extremes[keys[i] % 6];
    require_sorts(keys);
    keys = make_keys<Key>("uniform", n, n);
    keys[n / 2] = largest;
    require_sorts(keys);
  }
}

}  // namespace

TEST_CASE("the largest and smallest keys") {
  require_extremes_sort<std::uint32_t>();
  require_extremes_sort<std::uint64_t>();
}

TEST_CASE("seeded sizes on every distribution") {
  std::uint64_t seed = 0;
  for (const std::string& name : distribution_names) {
    CAPTURE(name);
    require_sorts(make_keys<std::uint32_t>(name, lab::random_bits(1, seed) % 7000, seed));
    require_sorts(make_keys<std::uint64_t>(name, lab::random_bits(2, seed) % 7000, seed));
    ++seed;
  }
}

TEST_CASE("sizes at the edge of a leaf or a tile") {
  for (const unsigned n : {256, 257, 2048, 2049, 4096, 4097, 8192, 8193}) {
    require_sorts(make_keys<std::uint32_t>("uniform", n, n));
    require_sorts(make_keys<std::uint64_t>("uniform", n, n));
  }
}

TEST_CASE("one key fills most of the array") {
  std::vector<std::uint32_t> keys = make_keys<std::uint32_t>("uniform", 100'000, 1);
  for (std::uint32_t& key : keys) key = key % 16 == 0 ? key : 1U << 31;
  require_sorts(keys);
}

TEST_CASE("multi-pivot with seeded plans") {
  std::uint64_t seed = 0;
  for (const std::string& name : distribution_names) {
    const int levels = static_cast<int>(seed % 3) + 1;
    const unsigned buckets = 2 + lab::random_bits(3, seed) % (levels == 1 ? 255 : 3);
    const std::size_t n = 1 + lab::random_bits(4, seed) % 20'000;
    CAPTURE(name);
    require_sorted_by(with_plan<std::uint32_t>(levels, buckets),
                      make_keys<std::uint32_t>(name, n, seed));
    ++seed;
  }
  require_sorted_by(with_plan<std::uint64_t>(1, 256), make_keys<std::uint64_t>("uniform", 9001, 1));
}

TEST_CASE("multi-pivot with thousands of leaves, of a few keys each") {
  require_sorted_by(with_plan<std::uint32_t>(2, 46), make_keys<std::uint32_t>("uniform", 9001, 1));
}

TEST_CASE("multi-pivot sorts clumps of any size, whether or not they crowd a leaf's bins") {
  for (const unsigned clump : {3, 9, 40, 60, 120, 700}) {
    CAPTURE(clump);
    const auto clumped = [&]<class Key>(std::vector<Key> keys) {
      for (Key& key : keys) key = lab::random_bits(5, key % (keys.size() / clump)) + key / 7 % 61;
      require_sorted_by(with_plan<Key>(1, 3), keys);
    };
    clumped(make_keys<std::uint32_t>("uniform", 5000 + clump, clump));
    clumped(make_keys<std::uint64_t>("uniform", 5000 + clump, clump));
  }
}

TEST_CASE("multi-pivot sorts narrow ranges of values, at either end of the type") {
  for (const std::uint32_t values : {2, 30, 2049, 6150}) {
    for (const std::uint32_t least : {0U, -values}) {
      std::vector<std::uint32_t> keys = make_keys<std::uint32_t>("uniform", 3001, values);
      for (std::uint32_t& key : keys) key = least + key % values;
      require_sorted_by(with_plan<std::uint32_t>(2, 3), keys);
    }
  }
}

TEST_CASE("multi-pivot merges a leaf that is too long for shared memory") {
  std::vector<std::uint64_t> keys = make_keys<std::uint64_t>("uniform", 17'000, 1);
  for (std::uint64_t& key : keys) key %= 5000;  // so that runs have keys in common
  require_sorted_by(with_plan<std::uint64_t>(1, 2), keys, Pivots::worst);
}

TEST_CASE("the distributions are what their names say") {
  CHECK(std::ranges::is_sorted(make_keys<std::uint32_t>("sorted", 9999, 1)));
  CHECK(std::ranges::is_sorted(make_keys<std::uint64_t>("reversed", 9999, 1), std::greater{}));
  std::vector<std::uint64_t> few = make_keys<std::uint64_t>("few", 9999, 1);
  sort_reference(few);
  CHECK(few.back() == UINT64_MAX);
  CHECK(std::unique(few.begin(), few.end()) - few.begin() == 16);
}
