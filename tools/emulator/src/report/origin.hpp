// Where a call was made.
#pragma once

#include <array>

#include "report/source.hpp"

namespace emulator {

// The return addresses of a thread of the host, from the inside out.
struct CallStack {
  // Allocates nothing and takes no lock, so a signal handler may call it. The first call must come
  // from outside one, since that sets the unwinder up.
  static CallStack here();

  std::array<void*, 40> addresses{};
  bool operator==(const CallStack&) const = default;
};

// Finding a host call's line is slow, so it waits until a report needs it.
class Origin {
 public:
  Origin() = default;
  explicit Origin(SourceLine in_kernel) : in_kernel_(in_kernel) {}
  explicit Origin(const CallStack& stack);
  static Origin here() { return Origin(CallStack::here()); }

  [[nodiscard]] bool is_in_kernel() const { return static_cast<bool>(in_kernel_); }
  // The innermost line that is in the user's own files.
  [[nodiscard]] SourceLine line() const;
  // The same, but past any C++ header: a wrapper of cudaMalloc says little about which array it
  // was.
  [[nodiscard]] SourceLine line_outside_helpers() const;

  auto operator<=>(const Origin&) const = default;

 private:
  SourceLine in_kernel_;
  const CallStack* stack_ = nullptr;  // calls from the same place share one
};

}  // namespace emulator
