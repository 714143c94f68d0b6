#include <future>
#include <numeric>

#include "tools/harness/testing/testing.hpp"
#include "vecops.h"

namespace {

using Handle = std::unique_ptr<vecops_handle, decltype(&vecops_destroy)>;

Handle create() {
  vecops_handle* handle = nullptr;
  vecops_create(&handle);
  return {handle, vecops_destroy};
}

using Array = std::unique_ptr<vecops_array, decltype(&vecops_array_destroy)>;

Array create_array(const Handle& handle, std::size_t n) {
  vecops_array* array = nullptr;
  REQUIRE(vecops_array_create(handle.get(), n, &array) == VECOPS_OK);
  return {array, vecops_array_destroy};
}

bool refused(vecops_status status, const char* why) {
  return status == VECOPS_INVALID_ARGUMENT && std::string(vecops_last_error()).starts_with(why);
}

// Seeded sizes, so that the buffers both grow and are reused. Whole numbers make it all exact.
bool works(vecops_handle* handle, std::uint64_t seed) {
  for (int call = 0; call < 20; ++call) {
    const std::size_t n = lab::random_bits(seed, call) % 3000;
    std::vector<float> x(n);
    double expected = 0;
    for (std::size_t i = 0; i < n; ++i) {
      x[i] = static_cast<float>(lab::random_bits(seed + call, i) % 100);
      expected += 9.0 * x[i] * x[i];
    }
    double dot = -1;
    if (vecops_saxpy(handle, n, 2, x.data(), x.data()) != VECOPS_OK) return false;
    if (vecops_dot(handle, n, x.data(), x.data(), &dot) != VECOPS_OK || dot != expected) {
      return false;
    }
  }
  return true;
}

}  // namespace

TEST_CASE("a null handle gives a status and a message") {
  float value = 1;
  double dot = 0;
  CHECK(refused(vecops_create(nullptr), "the place for the handle"));
  CHECK(refused(vecops_saxpy(nullptr, 1, 1, &value, &value), "the handle is null"));
  CHECK(refused(vecops_dot(nullptr, 1, &value, &value, &dot), "the handle is null"));
  vecops_destroy(nullptr);
}

TEST_CASE("a null pointer or an absurd size gives a status and a message") {
  lab::need_device();
  const Handle handle = create();
  float value = 1;
  CHECK(refused(vecops_saxpy(handle.get(), 1, 1, nullptr, &value), "x is null"));
  CHECK(refused(vecops_saxpy(handle.get(), 1, 1, &value, nullptr), "y is null"));
  CHECK(refused(vecops_dot(handle.get(), 1, &value, &value, nullptr), "the place for the result"));
  CHECK(refused(vecops_saxpy(handle.get(), SIZE_MAX, 1, &value, &value), "n is larger"));
  CHECK(vecops_saxpy(handle.get(), 0, 1, nullptr, nullptr) == VECOPS_OK);
}

TEST_CASE("a failed allocation leaves the handle usable") {
  lab::need_device();
  const Handle handle = create();
  CHECK(works(handle.get(), 1));
  float value = 1;
  CHECK(vecops_saxpy(handle.get(), std::size_t{1} << 48, 1, &value, &value) ==
        VECOPS_OUT_OF_MEMORY);
  CHECK(std::string(vecops_last_error()).ends_with("out of memory"));
  CHECK(works(handle.get(), 2));
}

TEST_CASE("two handles work from two threads, each with its own last error") {
  lab::need_device();
  vecops_create(nullptr);
  const auto use = [](std::uint64_t seed) {
    return works(create().get(), seed) && *vecops_last_error() == '\0';
  };
  auto first = std::async(std::launch::async, use, 1);
  auto second = std::async(std::launch::async, use, 2);
  CHECK(first.get());
  CHECK(second.get());
}

TEST_CASE("device arrays start as zeros and follow a seeded chain of calls") {
  lab::need_device();
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    const std::size_t n = seed < 4 ? seed : lab::random_bits(seed, 0) % 5000;
    Handle handle = create();
    const Array arrays[] = {create_array(handle, n), create_array(handle, n)};
    if (seed % 2 == 0) handle.reset();  // the arrays outlive it
    std::vector<float> expected[] = {std::vector<float>(n), std::vector<float>(n)};
    for (std::size_t i = 0; i < n; ++i) expected[0][i] = static_cast<float>(1 + i % 7);
    CHECK(vecops_array_upload(arrays[0].get(), n, expected[0].data()) == VECOPS_OK);
    for (int call = 1; call <= 5; ++call) {
      const std::size_t from = lab::random_bits(seed, call) % 2;
      const std::size_t to = lab::random_bits(seed, call) / 2 % 2;
      CHECK(vecops_array_saxpy(2, arrays[from].get(), arrays[to].get()) == VECOPS_OK);
      for (std::size_t i = 0; i < n; ++i) expected[to][i] += 2 * expected[from][i];
    }
    double dot = -1;
    CHECK(vecops_array_dot(arrays[0].get(), arrays[1].get(), &dot) == VECOPS_OK);
    CHECK(dot ==
          std::inner_product(expected[0].begin(), expected[0].end(), expected[1].begin(), 0.0));
    std::vector<float> values(n, -1);
    CHECK(vecops_array_download(arrays[1].get(), n, values.data()) == VECOPS_OK);
    CHECK(values == expected[1]);
  }
}

TEST_CASE("the fused call gives the same bits as the two calls, also when x is y") {
  lab::need_device();
  const Handle handle = create();
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    const std::size_t n = seed < 6 ? seed : lab::random_bits(seed, 0) % 9000;
    const auto results = [&](bool fused) {
      const Array arrays[] = {create_array(handle, n), create_array(handle, n)};
      std::vector<float> values(n);
      for (std::size_t k = 0; k < 2; ++k) {
        for (std::size_t i = 0; i < n; ++i) values[i] = lab::random_float(seed + k, i) - 0.5f;
        REQUIRE(vecops_array_upload(arrays[k].get(), n, values.data()) == VECOPS_OK);
      }
      vecops_array* const x = arrays[0].get();
      vecops_array* const y = seed % 3 == 2 ? x : arrays[1].get();
      double dot = -1;
      if (fused) {
        REQUIRE(vecops_array_saxpy_dot(0.7f, x, y, &dot) == VECOPS_OK);
      } else {
        REQUIRE(vecops_array_saxpy(0.7f, x, y) == VECOPS_OK);
        REQUIRE(vecops_array_dot(x, y, &dot) == VECOPS_OK);
      }
      REQUIRE(vecops_array_download(y, n, values.data()) == VECOPS_OK);
      return std::pair(dot, values);
    };
    CAPTURE(seed);
    CHECK(results(true) == results(false));
  }
}

TEST_CASE("a lap is the time since the last one") {
  lab::need_device();
  const Handle handle = create();
  std::vector<float> values(1000, 1);
  double ms = -1;
  CHECK(vecops_lap(handle.get(), &ms) == VECOPS_OK);
  CHECK(ms == 0);
  CHECK(vecops_saxpy(handle.get(), values.size(), 1, values.data(), values.data()) == VECOPS_OK);
  CHECK(vecops_lap(handle.get(), &ms) == VECOPS_OK);
  CHECK(ms > 0);
  CHECK(refused(vecops_lap(nullptr, &ms), "the handle is null"));
  CHECK(refused(vecops_lap(handle.get(), nullptr), "the place for the time is null"));
}

TEST_CASE("device arrays that do not match give a status and a message") {
  lab::need_device();
  const Handle handle = create();
  const Array one = create_array(handle, 1);
  const Array two = create_array(handle, 2);
  const Array foreign = create_array(create(), 1);
  float value = 1;
  double dot = 0;
  CHECK(refused(vecops_array_saxpy(1, one.get(), two.get()), "x and y differ in size"));
  CHECK(refused(vecops_array_saxpy(1, nullptr, two.get()), "x is null"));
  CHECK(refused(vecops_array_dot(one.get(), nullptr, &dot), "y is null"));
  CHECK(refused(vecops_array_dot(one.get(), foreign.get(), &dot), "x and y belong to different"));
  CHECK(refused(vecops_array_dot(one.get(), one.get(), nullptr), "the place for the result"));
  CHECK(refused(vecops_array_saxpy_dot(1, one.get(), two.get(), &dot), "x and y differ in size"));
  CHECK(refused(vecops_array_saxpy_dot(1, one.get(), one.get(), nullptr), "the place for the"));
  CHECK(refused(vecops_array_download(two.get(), 1, &value), "n is not the array's size"));
  CHECK(refused(vecops_array_upload(one.get(), 1, nullptr), "the host's array is null"));
  CHECK(refused(vecops_array_upload(nullptr, 1, &value), "the array is null"));

  vecops_array* array = one.get();
  CHECK(refused(vecops_array_create(handle.get(), 1, nullptr), "the place for the array"));
  CHECK(refused(vecops_array_create(nullptr, 1, &array), "the handle is null"));
  CHECK(array == nullptr);
  CHECK(refused(vecops_array_create(handle.get(), SIZE_MAX, &array), "n is larger"));
  CHECK(vecops_array_create(handle.get(), std::size_t{1} << 48, &array) == VECOPS_OUT_OF_MEMORY);
  CHECK(works(handle.get(), 1));
  vecops_array_destroy(nullptr);
}
