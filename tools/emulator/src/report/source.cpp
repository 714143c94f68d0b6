#include "report/source.hpp"

#include <dlfcn.h>
#include <link.h>
#include <unistd.h>
#include <unwind.h>

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <mutex>
#include <span>
#include <vector>

#include "support/text.hpp"

namespace emulator {
namespace {

namespace fs = std::filesystem;

// A report may come from a signal handler on any thread, outside the runtime's lock.
std::recursive_mutex tables_lock;

bool is_system_header(const fs::path& path) {
  std::error_code missing;
  std::istringstream folders(EMULATOR_SYSTEM_HEADERS);
  for (std::string folder; std::getline(folders, folder, ':');) {
    for (fs::path above = path; above.has_relative_path(); above = above.parent_path()) {
      if (fs::equivalent(above, folder, missing)) return true;
    }
  }
  return false;
}

bool is_generated_by_nvcc(const fs::path& path) {
  const std::string name = path.filename();
  return name.find(".cudafe1.") != std::string::npos || name.starts_with("nvcc_internal_") ||
         name.starts_with('<');
}

std::string quoted_for_shell(const std::string& word) {
  std::string quoted = "'";
  for (const char letter : word) quoted += letter == '\'' ? "'\\''" : std::string(1, letter);
  return quoted + "'";
}

// The program or shared library that holds an address, or null.
const link_map* object_at(const void* address) {
  Dl_info info;
  void* object = nullptr;
  dladdr1(address, &info, &object, RTLD_DL_LINKMAP);
  return static_cast<const link_map*>(object);
}

// One line of addr2line's output, "path:number", if that is in the user's own files.
SourceLine users_line_in(const std::string& text) {
  const std::size_t colon = text.rfind(':');
  if (colon == std::string::npos) return {};
  const std::uint32_t number = std::strtoul(&text[colon + 1], nullptr, 10);
  const fs::path path = text.substr(0, colon);
  std::error_code missing;
  // The system's libraries, if they have line tables, name relative paths that are not there.
  if (number == 0 || (path.is_relative() && !fs::exists(path, missing))) return {};
  const SourceFile& file = source_file(path.native());
  return file.is_users ? SourceLine{&file, number} : SourceLine{};
}

// Asks addr2line about all the calls of a stack that are in one object.
void look_up(const link_map& object, std::span<void* const> stack,
             std::map<void*, std::vector<SourceLine>>& lines) {
  const std::string path = *object.l_name ? object.l_name : concat("/proc/", getpid(), "/exe");
  std::string command = "addr2line 2>/dev/null -a -i -e " + quoted_for_shell(path);
  std::vector<void*> asked;
  for (void* address : stack) {
    if (object_at(address) != &object || !lines.try_emplace(address).second) continue;
    asked.push_back(address);
    // A return address is just after its call.
    command += concat(' ', std::hex, reinterpret_cast<std::uintptr_t>(address) - object.l_addr - 1);
  }
  FILE* output = popen(command.c_str(), "re");  // NOLINT(bugprone-command-processor)
  if (output == nullptr) return;
  std::size_t seen = 0;  // each address is echoed, and followed by its lines from the inside out
  for (std::array<char, 8192> text; std::fgets(text.data(), text.size(), output) != nullptr;) {
    if (std::string_view(text.data()).starts_with("0x")) {
      ++seen;
    } else if (seen > 0 && seen <= asked.size()) {
      if (const SourceLine line = users_line_in(text.data()))
        lines[asked[seen - 1]].push_back(line);
    }
  }
  pclose(output);
}

SourceLine innermost_line(const Origin& origin, bool (*is_wanted)(SourceLine)) {
  const std::lock_guard lock(tables_lock);
  static std::map<void*, std::vector<SourceLine>> lines;
  const link_map* const emulator = object_at(&tables_lock);
  for (void* address : origin.return_addresses) {
    const link_map* object = object_at(address);
    if (object == nullptr || object == emulator) continue;
    if (!lines.contains(address)) look_up(*object, origin.return_addresses, lines);
    for (const SourceLine line : lines[address]) {
      if (is_wanted(line)) return line;
    }
  }
  return {};
}

}  // namespace

const SourceFile& source_file(std::string_view path) {
  const std::lock_guard lock(tables_lock);
  static std::map<std::string, const SourceFile*, std::less<>> by_spelling;
  static std::map<std::string, SourceFile> files;
  if (const auto found = by_spelling.find(path); found != by_spelling.end()) return *found->second;

  std::error_code error;
  const fs::path given = fs::absolute(path, error);
  fs::path absolute = fs::weakly_canonical(given, error);
  if (error) absolute = given;
  const fs::path relative = absolute.lexically_relative(fs::current_path(error));
  const bool is_below = !relative.empty() && *relative.begin() != "..";
  const bool is_users = !is_generated_by_nvcc(absolute) &&
                        !is_system_header(given.lexically_normal()) && !is_system_header(absolute);
  const SourceFile file{is_below ? relative : absolute, is_users, absolute};
  return *(by_spelling[std::string(path)] = &files.try_emplace(absolute, file).first->second);
}

std::vector<std::string> lines_of(SourceLine first, std::uint32_t count) {
  if (!first || first.number == 0) return {};
  std::ifstream file(first.file->absolute_path);
  std::vector<std::string> lines;
  std::string text;
  for (std::uint32_t number = 1; lines.size() < count && std::getline(file, text); ++number) {
    if (text.ends_with('\r')) text.pop_back();
    if (number >= first.number) lines.push_back(text);
  }
  return lines;
}

std::string text_of(SourceLine line) {
  const std::vector<std::string> lines = lines_of(line, 1);
  return lines.empty() ? "" : lines.front();
}

Origin Origin::here() {
  struct Walk {
    Origin origin;
    std::size_t depth = 0;
  } walk;
  const auto visit = [](_Unwind_Context* frame, void* argument) {
    auto& [origin, depth] = *static_cast<Walk*>(argument);
    int interrupted = 0;  // by a signal: the address is then that of the instruction itself
    const std::uintptr_t address = _Unwind_GetIPInfo(frame, &interrupted);
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    origin.return_addresses[depth++] = reinterpret_cast<void*>(address + (interrupted != 0));
    return depth < origin.return_addresses.size() ? _URC_NO_REASON : _URC_END_OF_STACK;
  };
  _Unwind_Backtrace(visit, &walk);
  return walk.origin;
}

SourceLine Origin::line() const {
  return device_line ? device_line : innermost_line(*this, [](SourceLine) { return true; });
}

SourceLine Origin::line_outside_helpers() const {
  const SourceLine found = innermost_line(*this, [](SourceLine line) {
    return !line.file->path.ends_with(".hpp") && !line.file->path.ends_with(".h");
  });
  return found ? found : line();
}

}  // namespace emulator
