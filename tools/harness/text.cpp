#include "tools/harness/text.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>

#include "common/check.hpp"

namespace lab {
namespace {

template <class Number>
std::errc read_whole(std::string_view text, Number& value) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return end == text.data() + text.size() ? error : std::errc::invalid_argument;
}

std::string_view trimmed(std::string_view text) {
  while (text.starts_with(' ')) text.remove_prefix(1);
  while (text.ends_with(' ')) text.remove_suffix(1);
  return text;
}

// A long double holds every 64-bit count exactly. NaN stands for text that is no number.
long double read_count(std::string_view text) {
  if (const auto caret = text.find('^'); caret != std::string_view::npos) {
    const auto sign = std::min(text.find_first_of("+-", caret), text.size());
    std::uint64_t base = 0;
    unsigned exponent = 0;
    std::int64_t offset = 0;
    const bool read =
        read_whole(text.substr(0, caret), base) == std::errc{} &&
        read_whole(text.substr(caret + 1, sign - caret - 1), exponent) == std::errc{} &&
        (sign == text.size() || read_whole(text.substr(sign), offset) == std::errc{});
    return read ? std::pow(static_cast<long double>(base), exponent) + offset : NAN;
  }
  long double value = 0;
  const std::errc error = read_whole(text, value);
  if (error == std::errc::result_out_of_range) return INFINITY;
  return error == std::errc{} ? value : NAN;
}

}  // namespace

std::string format_bytes(double bytes) {
  return bytes < 0x1p30 ? fmt::format("{:.1f} MiB", bytes / 0x1p20)
                        : fmt::format("{:.1f} GiB", bytes / 0x1p30);
}

std::uint64_t parse_count(const std::string& flag, std::string_view text, std::uint64_t least,
                          std::uint64_t most) {
  const long double count = read_count(trimmed(text));
  const std::string given = flag + " '" + std::string(text) + "'";
  if (count != std::floor(count)) {
    throw BadInput(given + " is not a whole number (write it like 1000, 1e9 or 2^30)");
  }
  if (count < 0) throw BadInput(given + " is negative");
  if (count < least) throw BadInput(given + " is too small: the least is " + std::to_string(least));
  if (count > most) throw BadInput(given + " is too large: the limit is " + std::to_string(most));
  return static_cast<std::uint64_t>(count);
}

template <class Real>
std::vector<Real> parse_reals(const std::string& flag, std::string_view text) {
  std::vector<Real> values;
  for (std::size_t begin = 0; begin <= text.size();) {
    const std::size_t end = std::min(text.find(',', begin), text.size());
    const std::string_view item = trimmed(text.substr(begin, end - begin));
    const std::errc error = read_whole(item, values.emplace_back());
    if (error != std::errc{}) {
      throw BadInput(flag + ": '" + std::string(item) + "' is " +
                     (error == std::errc::result_out_of_range ? "out of range" : "not a number"));
    }
    begin = end + 1;
  }
  return values;
}

template std::vector<float> parse_reals(const std::string&, std::string_view);
template std::vector<double> parse_reals(const std::string&, std::string_view);

}  // namespace lab
