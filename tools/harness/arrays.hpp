// Filling and checking arrays, on the device or the host. They pass through the host a piece at a
// time, so it needs no room for a whole one.
#pragma once

#include <algorithm>
#include <cstddef>
#include <mutex>
#include <span>
#include <utility>
#include <vector>

#include "common/compare.hpp"
#include "common/owners.hpp"
#include "tools/harness/machine.hpp"
#include "tools/harness/verdict.hpp"

namespace lab {

constexpr std::size_t piece_size = std::size_t{1} << 23;

// Sets array[i] = value_at(i).
template <class T, class ValueAt>
void fill(T* array, std::size_t count, const ValueAt& value_at) {
  std::vector<T> piece(std::min(count, piece_size));
  for (std::size_t first = 0; first < count; first += piece_size) {
    const std::size_t size = std::min(piece_size, count - first);
    parallel_for(size, [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) piece[i] = value_at(first + i);
    });
    CUDA_CHECK(cudaMemcpy(array + first, piece.data(), size * sizeof(T), cudaMemcpyDefault));
  }
}

template <class T, class ValueAt>
DevicePtr<T> device_array(std::size_t count, const ValueAt& value_at) {
  DevicePtr<T> array = device_array<T>(count);
  fill(array.get(), count, value_at);
  return array;
}

// Sets every bit: NaN in a float, so that an element which no thread wrote cannot pass.
template <class T>
void poison(T* on_device, std::size_t count) {
  if (count > 0) CUDA_CHECK(cudaMemset(on_device, 0xff, count * sizeof(T)));
}

// Calls `look(first, values)` from several threads, for slices that make up the array.
template <class T, class Look>
void visit(const T* array, std::size_t count, const Look& look) {
  std::vector<T> piece(std::min(count, piece_size));
  for (std::size_t first = 0; first < count; first += piece_size) {
    const std::size_t size = std::min(piece_size, count - first);
    CUDA_CHECK(cudaMemcpy(piece.data(), array + first, size * sizeof(T), cudaMemcpyDefault));
    parallel_for(size, [&](std::size_t begin, std::size_t end) {
      look(first + begin, std::span<const T>(piece.data() + begin, end - begin));
    });
  }
}

// The first index at which array[i] != expected_at(i), or `count`, and the value there.
template <class T, class ExpectedAt>
std::pair<std::size_t, T> first_unexpected(const T* array, std::size_t count,
                                           const ExpectedAt& expected_at) {
  std::mutex mutex;
  std::size_t first_wrong = count;
  T actual{};
  visit(array, count, [&](std::size_t first, std::span<const T> values) {
    std::size_t i = 0;
    while (i < values.size() && values[i] == expected_at(first + i)) ++i;
    const std::scoped_lock lock(mutex);
    if (i < values.size() && first + i < first_wrong) {
      first_wrong = first + i;
      actual = values[i];
    }
  });
  return {first_wrong, actual};
}

// Right if array[i] == expected_at(i) everywhere, which NaN never is.
template <class T, class ExpectedAt>
Verdict compare(const T* array, std::size_t count, const ExpectedAt& expected_at) {
  const auto [first_wrong, actual] = first_unexpected(array, count, expected_at);
  if (first_wrong == count) return {};
  return wrong(describe_place(first_wrong, count) +
               describe_difference<T>(actual, expected_at(first_wrong)));
}

template <class T>
Verdict compare_value(T actual, T expected) {
  if (actual == expected) return {};
  return wrong(describe_difference(actual, expected));
}

}  // namespace lab
