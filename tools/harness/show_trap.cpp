// What a lesson's program does for --trap, as a program that is far quicker to build.
//
//   lab_show_trap LESSON NOTES FOLDER TRAP ARGUMENTS...
//
// NOTES is the lesson's traps/README.md, and FOLDER holds its traps' programs. ARGUMENTS are those
// that ./lab run was given, and has checked.
#include <algorithm>
#include <cstdio>
#include <fstream>
#include <iterator>

#include "tools/harness/machine.hpp"
#include "tools/harness/traps.hpp"

int main(int argc, char** argv) try {
  if (argc < 5) throw std::runtime_error("this program is for ./lab run LESSON --trap NAME");
  std::ifstream notes(argv[2]);
  const auto traps = lab::read_traps({std::istreambuf_iterator<char>(notes), {}}, argv[3]);
  const auto trap = std::ranges::find(traps, argv[4], &lab::Trap::name);
  if (trap == traps.end()) throw std::runtime_error("traps/README.md does not explain this trap");

  lab::Report report{argv[1], {argv + 5, argv + argc}};
  const auto has = [&](const char* flag) { return std::ranges::count(report.arguments, flag) > 0; };
  if (has("--in-process")) lab::exec_trap(*trap);
  return lab::show_trap(*trap, report, has("--json"));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s: %s\n", argv[argc > 1 ? 1 : 0], error.what());
  return dynamic_cast<const lab::NoGpu*>(&error) != nullptr ? lab::skipped_status : 1;
}
