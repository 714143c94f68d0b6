// Every function of the toolkit's libraries that the emulator lacks. The definitions are weak, so
// those in the other files replace them. They match no declaration, so this file must see none.
#include "engine/machine.hpp"

namespace emulator::runtime {

Machine& machine();

namespace {

[[noreturn]] void stop(const char* name) {
  const std::lock_guard lock(machine().lock);
  machine().stop(Unsupported{name, Origin::here().line()});
}

}  // namespace
}  // namespace emulator::runtime

#define UNSUPPORTED(name) \
  extern "C" [[gnu::weak]] void name() { emulator::runtime::stop(#name); }
#include "unsupported.inc"
