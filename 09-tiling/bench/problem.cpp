// The check is Freivalds': for a random vector w, c * w must equal a * (b * w), and both sides take
// only a pass over the matrices. It works modulo 2^64, where a wrong row passes by a chance of
// under one in 2^38.
#include "problem.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cmath>

#include "common/inputs.hpp"
#include "tools/harness/arrays.hpp"

namespace {

constexpr float largest_sum = 0x1p24f;
constexpr double largest_half = 2048;  // up to which a half holds every whole number

// For each of `count` rows, the sum of term(row, i) for i below `length`.
template <class Term>
std::vector<std::uint64_t> sums_of_rows(std::size_t count, std::size_t length, const Term& term) {
  std::vector<std::uint64_t> sums(count);
  lab::parallel_for(count, [&](std::size_t begin, std::size_t end) {
    for (std::size_t row = begin; row < end; ++row) {
      for (std::size_t i = 0; i < length; ++i) sums[row] += term(row, i);
    }
  });
  return sums;
}

}  // namespace

Problem::Problem(Shape shape, std::uint64_t seed)
    : shape_(shape),
      seed_(seed),
      largest_(std::min(largest_half, std::sqrt(double{largest_sum} / shape.k))) {
  const std::size_t m = shape.m, n = shape.n, k = shape.k;
  const auto a = [&](std::size_t i) { return static_cast<float>(a_at(i)); };
  const auto b = [&](std::size_t i) { return static_cast<float>(b_at(i)); };
  a_ = lab::device_array<float>(m * k, a);
  b_ = lab::device_array<float>(k * n, b);
  half_a_ = lab::device_array<__half>(m * k, a);
  half_b_ = lab::device_array<__half>(k * n, b);
  c_ = lab::device_array<float>(m * n);
  scratch_ = lab::device_array<char>(scratch_bytes(shape));

  const auto weighted = sums_of_rows(k, n, [&](std::size_t row, std::size_t column) {
    return b_at(row * n + column) * weight_of(column);
  });
  checksums_ = sums_of_rows(
      m, k, [&](std::size_t row, std::size_t i) { return a_at(row * k + i) * weighted[i]; });
}

std::size_t Problem::device_bytes(Shape shape) {
  const std::size_t m = shape.m, n = shape.n, k = shape.k;
  return (m * k + k * n) * (sizeof(float) + sizeof(__half)) + m * n * sizeof(float) +
         scratch_bytes(shape);
}

Job Problem::job() const {
  return {shape_, a_.get(), b_.get(), half_a_.get(), half_b_.get(), c_.get(), scratch_.get()};
}

void Problem::poison() const {
  lab::poison(c_.get(), static_cast<std::size_t>(shape_.m) * shape_.n);
  lab::poison(scratch_.get(), scratch_bytes(shape_));
}

lab::Verdict Problem::check() const {
  const std::size_t n = shape_.n;
  std::vector<std::atomic<std::uint64_t>> sums(shape_.m);
  lab::visit(c_.get(), shape_.m * n, [&](std::size_t first, std::span<const float> values) {
    for (std::size_t i = 0; i < values.size();) {  // a row, or this slice's part of one
      const std::size_t row = (first + i) / n;
      std::uint64_t sum = 0;
      for (std::size_t column = (first + i) % n; column < n && i < values.size(); ++column, ++i) {
        const bool possible =
            std::abs(values[i]) <= largest_sum && values[i] == std::floor(values[i]);
        sum +=
            static_cast<std::int64_t>(possible ? values[i] : 2 * largest_sum) * weight_of(column);
      }
      sums[row] += sum;
    }
  });
  for (std::size_t row = 0; row < sums.size(); ++row) {
    if (sums[row] != checksums_[row]) return check_row(row);
  }
  return {};
}

// Computes a row that is known to be wrong, to say where.
lab::Verdict Problem::check_row(std::size_t row) const {
  const std::size_t n = shape_.n, k = shape_.k;
  const lab::Verdict verdict = lab::compare(c_.get() + row * n, n, [&](std::size_t column) {
    std::int64_t sum = 0;
    for (std::size_t i = 0; i < k; ++i) sum += a_at(row * k + i) * b_at(i * n + column);
    return static_cast<float>(sum);
  });
  return lab::wrong(fmt::format("in row {} of {}, {}", row, shape_.m, verdict.note));
}

std::int64_t Problem::a_at(std::size_t index) const { return value_at(seed_, index); }
std::int64_t Problem::b_at(std::size_t index) const { return value_at(seed_ + 1, index); }
std::uint64_t Problem::weight_of(std::size_t column) const {
  return lab::random_bits(seed_ + 2, column);
}

std::int64_t Problem::value_at(std::uint64_t seed, std::size_t index) const {
  const std::uint64_t bits = lab::random_bits(seed, index);
  const auto size = static_cast<std::int64_t>(1 + (bits >> 1) % largest_);
  return bits % 2 == 0 ? size : -size;
}
