// The program or shared library that the emulator is linked into: its code and its variables.
#pragma once

#include <dlfcn.h>
#include <link.h>
#include <sys/auxv.h>

#include <cstdint>
#include <span>

// The linker defines these.
extern "C" [[gnu::visibility("hidden")]] char __ehdr_start[];
extern "C" [[gnu::visibility("hidden")]] char _end[];

namespace emulator {

inline std::span<char> image() { return {__ehdr_start, _end}; }

inline bool in_image(const void* address) { return address >= __ehdr_start && address < _end; }

inline const void* program_base() {
  Dl_info program{};
  dladdr(reinterpret_cast<const void*>(getauxval(AT_PHDR)), &program);  // NOLINT(*-int-to-ptr)
  return program.dli_fbase;
}

// The address that the debugging information has for a piece of loaded code.
inline std::uintptr_t file_address(const void* address) {
  const bool relocated = reinterpret_cast<const ElfW(Ehdr)*>(__ehdr_start)->e_type == ET_DYN;
  return reinterpret_cast<std::uintptr_t>(address) -
         (relocated ? reinterpret_cast<std::uintptr_t>(__ehdr_start) : 0);
}

}  // namespace emulator
