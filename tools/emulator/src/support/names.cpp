#include "support/names.hpp"

#include <cxxabi.h>

#include <cstdlib>
#include <memory>

namespace emulator {
namespace {

std::string demangle(std::string_view mangled) {
  // With -rdc, nvcc puts a prefix on the names of static functions and variables.
  if (mangled.starts_with("__nv_static_") && mangled.find("__Z") != std::string_view::npos) {
    mangled.remove_prefix(mangled.rfind("__Z") + 1);
  }
  std::string name(mangled);
  if (!name.starts_with("_Z")) return name;
  const std::unique_ptr<char, decltype(&std::free)> readable(
      abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr), std::free);
  if (readable) name = readable.get();
  const std::string anonymous = "(anonymous namespace)::";
  for (std::size_t at = 0; (at = name.find(anonymous, at)) != std::string::npos;) {
    name.erase(at, anonymous.size());
  }
  return name;
}

}  // namespace

std::string function_name(std::string_view mangled) {
  std::string name = demangle(mangled);
  std::size_t first = 0;
  int depth = 0;
  for (std::size_t at = 0; at < name.size(); ++at) {
    depth += static_cast<int>(name[at] == '<') - static_cast<int>(name[at] == '>');
    if (depth == 0 && name[at] == ' ') first = at + 1;
    if (depth == 0 && name[at] == '(') return name.substr(first, at - first);
  }
  return name;
}

std::vector<std::string> parameter_types(std::string_view mangled) {
  const std::string name = demangle(mangled);
  std::vector<std::string> types;
  int depth = 0;
  for (std::size_t at = name.size(), end = at - 1; name.ends_with(')') && at-- > 0;) {
    depth += name[at] == '>' || name[at] == ')' ? 1 : name[at] == '<' || name[at] == '(' ? -1 : 0;
    if (depth != 0 && (depth != 1 || name[at] != ',')) continue;
    const std::size_t first = at + (depth == 0 ? 1 : 2);
    types.insert(types.begin(), name.substr(first, end - first));
    if (depth == 0) break;
    end = at;
  }
  return types;
}

std::string variable_name(std::string_view mangled) {
  const std::string name = demangle(mangled);
  const std::size_t colons = name.rfind("::");
  return colons == std::string::npos ? name : name.substr(colons + 2);
}

}  // namespace emulator
