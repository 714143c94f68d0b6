#pragma once

#include <cfenv>

namespace emulator {

// The program may have changed how the host rounds, with fesetround() or by being built with
// -ffast-math. Its kernels must not be affected.
class DefaultFloatEnvironment {
 public:
  DefaultFloatEnvironment() {
    std::fegetenv(&saved_);
    std::fesetenv(FE_DFL_ENV);
  }
  DefaultFloatEnvironment(const DefaultFloatEnvironment&) = delete;
  ~DefaultFloatEnvironment() { std::fesetenv(&saved_); }

 private:
  std::fenv_t saved_{};
};

}  // namespace emulator
