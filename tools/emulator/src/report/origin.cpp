#include "report/origin.hpp"

#include <dlfcn.h>
#include <dwarf.h>
#include <elfutils/libdw.h>
#include <fcntl.h>
#include <link.h>
#include <unwind.h>

#include <filesystem>
#include <map>
#include <mutex>
#include <unordered_set>
#include <vector>

namespace emulator {
namespace {

std::mutex origins_lock;

struct HashOfStack {
  std::size_t operator()(const CallStack& stack) const {
    return std::hash<std::string_view>{}({reinterpret_cast<const char*>(&stack), sizeof stack});
  }
};

// The program or shared library that holds an address, or null.
const link_map* object_at(const void* address) {
  Dl_info info;
  void* object = nullptr;
  dladdr1(address, &info, &object, RTLD_DL_LINKMAP);
  return static_cast<const link_map*>(object);
}

// Null if the object has no debug information.
Dwarf* debug_information_of(const link_map& object) {
  static std::map<std::string, Dwarf*> opened;
  const auto [place, is_new] =
      opened.try_emplace(*object.l_name ? object.l_name : "/proc/self/exe");
  if (is_new)
    place->second = dwarf_begin(open(place->first.c_str(), O_RDONLY | O_CLOEXEC), DWARF_C_READ);
  return place->second;
}

Dwarf_Word number_in(Dwarf_Die& entry, unsigned name) {
  Dwarf_Attribute attribute;
  Dwarf_Word number = 0;
  dwarf_formudata(dwarf_attr(&entry, name, &attribute), &number);
  return number;
}

// The user's lines for one address of a compilation unit: its own, and those that it is inlined in.
class LineFinder {
 public:
  LineFinder(Dwarf_Die& unit, Dwarf_Addr address) : address_(address) {
    Dwarf_Attribute attribute;
    if (const char* folder = dwarf_formstring(dwarf_attr(&unit, DW_AT_comp_dir, &attribute))) {
      folder_ = folder;
    }
    Dwarf_Line* own = dwarf_getsrc_die(&unit, address);
    int number = 0;
    if (dwarf_lineno(own, &number) == 0) add(dwarf_linesrc(own, nullptr, nullptr), number);
    if (dwarf_getsrcfiles(&unit, &files_, nullptr) == 0) add_calls_in(unit);
  }

  std::vector<SourceLine> lines;  // from the inside out

 private:
  void add(const char* path, Dwarf_Word number) {
    if (path == nullptr || number == 0) return;
    const SourceFile& file = source_file((folder_ / path).native());
    if (file.is_users()) lines.push_back({&file, static_cast<std::uint32_t>(number)});
  }

  // A function may be defined inside a namespace, a class or another function, which then need not
  // hold the address themselves.
  void add_calls_in(Dwarf_Die& parent) {
    Dwarf_Die entry;
    for (int status = dwarf_child(&parent, &entry); status == 0;
         status = dwarf_siblingof(&entry, &entry)) {
      const bool is_call = dwarf_tag(&entry) == DW_TAG_inlined_subroutine;
      if (is_call && dwarf_haspc(&entry, address_) != 1) continue;
      add_calls_in(entry);
      if (!is_call) continue;
      add(dwarf_filesrc(files_, number_in(entry, DW_AT_call_file), nullptr, nullptr),
          number_in(entry, DW_AT_call_line));
    }
  }

  Dwarf_Addr address_;
  std::filesystem::path folder_;
  Dwarf_Files* files_ = nullptr;
};

std::vector<SourceLine> lines_of_call(const void* return_address) {
  const link_map* object = object_at(return_address);
  if (object == nullptr || object == object_at(&origins_lock)) return {};
  Dwarf* information = debug_information_of(*object);
  const Dwarf_Addr call = reinterpret_cast<std::uintptr_t>(return_address) - object->l_addr - 1;
  Dwarf_Die entry;
  for (Dwarf_CU* unit = nullptr;
       dwarf_get_units(information, unit, &unit, nullptr, nullptr, &entry, nullptr) == 0;) {
    if (dwarf_haspc(&entry, call) == 1) return LineFinder(entry, call).lines;
  }
  return {};
}

SourceLine innermost_line(const CallStack* stack, bool (*is_wanted)(SourceLine)) {
  if (stack == nullptr) return {};
  const std::lock_guard lock(origins_lock);
  static std::map<const void*, std::vector<SourceLine>> known;
  for (const void* address : stack->addresses) {
    if (!known.contains(address)) known[address] = lines_of_call(address);
    for (const SourceLine line : known[address]) {
      if (is_wanted(line)) return line;
    }
  }
  return {};
}

}  // namespace

CallStack CallStack::here() {
  struct Walk {
    CallStack stack;
    std::size_t depth = 0;
  } walk;
  const auto visit = [](_Unwind_Context* frame, void* argument) {
    auto& [stack, depth] = *static_cast<Walk*>(argument);
    int interrupted = 0;  // by a signal: the address is then that of the instruction itself
    const std::uintptr_t address = _Unwind_GetIPInfo(frame, &interrupted);
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    stack.addresses[depth++] = reinterpret_cast<void*>(address + (interrupted != 0 ? 1 : 0));
    return depth < stack.addresses.size() ? _URC_NO_REASON : _URC_END_OF_STACK;
  };
  _Unwind_Backtrace(visit, &walk);
  return walk.stack;
}

Origin::Origin(const CallStack& stack) {
  const std::lock_guard lock(origins_lock);
  static std::unordered_set<CallStack, HashOfStack> stacks;
  stack_ = &*stacks.insert(stack).first;
}

SourceLine Origin::line() const {
  return in_kernel_ ? in_kernel_ : innermost_line(stack_, [](SourceLine) { return true; });
}

SourceLine Origin::line_outside_helpers() const {
  const SourceLine found = innermost_line(stack_, [](SourceLine line) {
    return !line.file->path.ends_with(".hpp") && !line.file->path.ends_with(".h");
  });
  return found ? found : line();
}

}  // namespace emulator
