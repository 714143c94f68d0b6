// Functions that device code declares and the system supplies: printf, malloc, device-side
// launches.
#pragma once

#include <cstring>
#include <span>
#include <string_view>

#include "engine/warp.hpp"

namespace emulator {

// One thread's call.
struct BuiltinCall {
  Warp& warp;
  const Instruction& instruction;
  unsigned lane;
  Mask lanes;  // all that make the call, which they do in order

  [[nodiscard]] std::span<std::byte> argument_bytes(std::size_t index) const;
  [[nodiscard]] std::span<std::byte> result_bytes() const;

  template <class T>
  [[nodiscard]] T argument(std::size_t index) const {
    T value{};
    const auto bytes = argument_bytes(index);
    std::memcpy(static_cast<void*>(&value), bytes.data(), std::min(sizeof value, bytes.size()));
    return value;
  }
  template <class T>
  void set_result(const T& value) const {
    const auto bytes = result_bytes();
    std::memcpy(bytes.data(), &value, std::min(sizeof value, bytes.size()));
  }
};

// Executes a call instruction whose callee is built in.
void call_builtin(Warp& warp, const Instruction& instruction, Mask lanes);

}  // namespace emulator
