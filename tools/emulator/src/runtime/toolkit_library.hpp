#pragma once

#include <dlfcn.h>

#include "runtime/api.hpp"
#include "support/text.hpp"

namespace emulator::runtime {

// A function in one of the toolkit's own libraries, for the few that need no GPU.
inline void* toolkit_function(const char* library_path, const char* name) {
  void* library = dlopen(library_path, RTLD_LAZY | RTLD_LOCAL);
  void* function = library == nullptr ? nullptr : dlsym(library, name);
  if (function == nullptr) {
    machine().stop({Problem::unsupported,
                    Origin::here().line(),
                    fmt::format("{} needs the CUDA toolkit: {}", name, dlerror()),
                    {},
                    "install that part of the toolkit, and build the emulator again"});
  }
  return function;
}

}  // namespace emulator::runtime
