#include "report/source.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <map>
#include <mutex>
#include <sstream>
#include <vector>

namespace emulator {
namespace {

namespace fs = std::filesystem;

std::mutex files_lock;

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

SourceFile::Owner owner_of(const fs::path& given, const fs::path& canonical) {
  if (!is_generated_by_nvcc(canonical) && !is_system_header(given) &&
      !is_system_header(canonical)) {
    return SourceFile::Owner::user;
  }
  const bool is_library = std::ranges::any_of(
      std::array{"/cub/", "/thrust/", "/cooperative_groups"},
      [&](const char* folder) { return canonical.native().find(folder) != std::string::npos; });
  return is_library ? SourceFile::Owner::library : SourceFile::Owner::system;
}

}  // namespace

const SourceFile& source_file(std::string_view path) {
  const std::lock_guard lock(files_lock);
  static std::map<std::string, const SourceFile*, std::less<>> by_spelling;
  static std::map<std::string, SourceFile> files;
  if (const auto found = by_spelling.find(path); found != by_spelling.end()) return *found->second;

  std::error_code error;
  const fs::path given = fs::absolute(path, error);
  fs::path absolute = fs::weakly_canonical(given, error);
  if (error) absolute = given;
  const fs::path relative = absolute.lexically_relative(fs::current_path(error));
  const bool is_below = !relative.empty() && *relative.begin() != "..";
  const SourceFile file{is_below ? relative : absolute, absolute,
                        owner_of(given.lexically_normal(), absolute)};
  return *(by_spelling[std::string(path)] = &files.try_emplace(absolute, file).first->second);
}

bool is_named(const SourceFile& file, const std::string& name) {
  std::error_code missing;
  return file.absolute_path.ends_with('/' + fs::path(name).lexically_normal().native()) ||
         file.absolute_path == fs::weakly_canonical(name, missing);
}

std::string text_of(SourceLine line) {
  if (!line) return "";
  const std::lock_guard lock(files_lock);
  static std::map<const SourceFile*, std::vector<std::string>> texts;
  const auto [place, is_new] = texts.try_emplace(line.file);
  std::vector<std::string>& lines = place->second;
  if (is_new) {
    std::ifstream file(line.file->absolute_path);
    for (std::string text; std::getline(file, text); lines.push_back(text)) {
      if (text.ends_with('\r')) text.pop_back();
    }
  }
  return line.number - 1 < lines.size() ? lines[line.number - 1] : "";
}

}  // namespace emulator
