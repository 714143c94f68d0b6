// For an exercise's check: compares an answer's results, and says what a wrong one was made from.
#pragma once

#include <sstream>
#include <string>

#include "tools/harness/exercise.hpp"

namespace lab {

// For a check that costs little for each element. 4,194,304 is 4096 x 1024, and 2048 x 2048.
// A fixed grid may be as large as <<<65535, 256>>>.
constexpr CheckedSizes past_four_million{.large = 4'300'000, .most = 18'000'000};
// For the others. 1,048,576 is 1024 x 1024.
constexpr CheckedSizes past_a_million{.large = 1'100'000, .most = 18'000'000};

// The parts in a row, with enough digits to tell any two floats apart.
template <class... Parts>
std::string text(const Parts&... parts) {
  std::ostringstream out;
  out.precision(9);
  (out << ... << parts);
  return out.str();
}

// "{3, 1, 4, ...}": the values from `begin` to before `end`, or the first few.
template <class ValueAt>
std::string listed(std::size_t begin, std::size_t end, const ValueAt& value_at) {
  constexpr std::size_t most = 8;
  std::string values;
  for (std::size_t i = begin; i < end && i < begin + most; ++i) {
    values += text(i == begin ? "" : ", ", value_at(i));
  }
  return text('{', values, end > begin + most ? ", ...}" : "}");
}

// Adds what a wrong result was made from.
inline Verdict where(Verdict verdict, const std::string& inputs) {
  if (verdict.outcome != Outcome::right) verdict.note += ", where " + inputs;
  return verdict;
}

// Right if array[i] == expected_at(i) everywhere. `inputs_at(i)` says what element i is made from.
template <class T, class ExpectedAt, class InputsAt>
Verdict compare(const T* array, std::size_t count, const ExpectedAt& expected_at,
                const InputsAt& inputs_at) {
  const auto [i, actual] = first_unexpected(array, count, expected_at);
  if (i == count) return {};
  return where(wrong(describe_place(i, count) + describe_difference<T>(actual, expected_at(i))),
               inputs_at(i));
}

// Checks one input after another, until one is wrong.
template <class Inputs, class Check>
Verdict check_each(const Inputs& inputs, const Check& check) {
  for (const auto& input : inputs) {
    if (Verdict verdict = check(input); verdict.outcome != Outcome::right) return verdict;
  }
  return {};
}

}  // namespace lab
