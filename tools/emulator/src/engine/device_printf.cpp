// printf and assert in device code.
#include <cstdio>
#include <string>

#include "engine/access.hpp"
#include "engine/device_library.hpp"
#include "support/text.hpp"

namespace emulator {
namespace {

template <class T>
T read_value(const BuiltinCall& call, std::uint64_t address) {
  T value{};
  read_memory(call.warp, call.instruction, call.lane, Space::generic, address, &value,
              sizeof value);
  return value;
}

std::string read_string(const BuiltinCall& call, std::uint64_t address,
                        std::size_t limit = SIZE_MAX) {
  if (address == 0) return "(null)";
  std::string text;
  while (text.size() < limit) {
    const char next = read_value<char>(call, address++);
    if (next == '\0') break;
    text += next;
  }
  return text;
}

// The arguments of a printf lie in one buffer, each aligned to its size.
class Formatter {
 public:
  explicit Formatter(const BuiltinCall& call)
      : call_(call), next_(call.argument<std::uint64_t>(1)) {}

  // Formats one conversion, such as "%5.2f".
  std::string convert(std::string conversion) {
    for (std::size_t star = 0; (star = conversion.find('*')) != std::string::npos;) {
      conversion.replace(star, 1, std::to_string(take<int>()));
    }
    const char type = conversion.back();
    const auto is_one_of = [&](std::string_view types) {
      return types.find(type) != std::string::npos;
    };
    if (type == '%') return "%";
    if (type == 's') {
      const std::size_t dot = conversion.find('.');
      const std::size_t limit =
          dot == std::string::npos ? SIZE_MAX : std::strtoul(&conversion[dot + 1], nullptr, 10);
      return print(conversion, read_string(call_, take<std::uint64_t>(), limit).c_str());
    }
    if (is_one_of("aAeEfFgG")) return print(conversion, take<double>());
    if (!is_one_of("cdiouxXp")) return conversion;
    const bool is_wide = conversion.find_first_of("lzjtp") != std::string::npos;
    return is_wide ? print(conversion, take<long long>()) : print(conversion, take<int>());
  }

  int arguments_taken = 0;

 private:
  template <class T>
  T take() {
    ++arguments_taken;
    next_ = (next_ + sizeof(T) - 1) / sizeof(T) * sizeof(T) + sizeof(T);
    return read_value<T>(call_, next_ - sizeof(T));
  }

  template <class T>
  static std::string print(const std::string& conversion, T value) {
    std::string text(std::max(0, std::snprintf(nullptr, 0, conversion.c_str(), value)), '\0');
    std::snprintf(text.data(), text.size() + 1, conversion.c_str(), value);
    return text;
  }

  const BuiltinCall& call_;
  std::uint64_t next_;
};

}  // namespace

void device_printf(const BuiltinCall& call) {
  if (call.argument<std::uint64_t>(0) == 0) return call.set_result(-1);
  const std::string format = read_string(call, call.argument<std::uint64_t>(0));
  Formatter formatter(call);
  Journal& journal = *call.warp.block.journal;
  std::string& printed = journal.printed;
  const std::size_t earlier_size = printed.size();
  for (std::size_t at = 0; at < format.size(); ++at) {
    const std::size_t end = format[at] == '%'
                                ? format.find_first_not_of("#0123456789 +-.*hlzjt", at + 1)
                                : std::string::npos;
    if (end == std::string::npos) {
      printed += format[at];
    } else {
      printed += formatter.convert(format.substr(at, end + 1 - at));
      at = end;
    }
  }
  journal.observers_bytes += printed.size() - earlier_size;
  call.set_result(formatter.arguments_taken);
}

void device_assert_failed(const BuiltinCall& call) {
  const auto text = [&](std::size_t index) {
    return read_string(call, call.argument<std::uint64_t>(index));
  };
  const Dim3 block = call.warp.block.index;
  const auto& thread = call.warp.thread_index;
  call.warp.block.journal->failed_assertions +=
      fmt::format("{}:{}: {}: block: [{},{},{}], thread: [{},{},{}] Assertion `{}` failed.\n",
                  text(1), call.argument<unsigned>(2), text(3), block.x, block.y, block.z,
                  thread[0][call.lane], thread[1][call.lane], thread[2][call.lane], text(0));
  const bool is_last_lane = call.lanes >> call.lane == 1;
  if (is_last_lane) throw GridFailure{Fault::assertion};
}

}  // namespace emulator
