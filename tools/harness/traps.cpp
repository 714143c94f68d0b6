#include "tools/harness/traps.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdlib>
#include <sstream>
#include <system_error>

#include "tools/harness/machine.hpp"
#include "tools/harness/process.hpp"

namespace lab {
namespace {

// The part of the trap that a list item with this label gives.
std::string& part_of(Trap& trap, const std::string& label) {
  if (label == "Symptom") return trap.symptom;
  if (label == "Mistake") return trap.mistake;
  if (label == "Line") return trap.line;
  if (label == "Cause") return trap.cause;
  if (label == "Tool") return trap.tool;
  if (label == "Fix") return trap.fix;
  if (label == "Needs a GPU") return trap.needs_gpu;
  throw std::runtime_error("traps/README.md: " + trap.name + " has an unknown item, " + label);
}

[[noreturn]] void fail_to_run(const Trap& trap) {
  throw std::system_error(errno, std::generic_category(), "cannot run " + trap.program);
}

// Indents the text, and folds long lines at a space.
void print_section(const std::string& heading, const std::string& text) {
  constexpr std::size_t width = 96;
  fmt::print("\n{}:\n", heading);
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    while (line.size() > width && line.rfind(' ', width) != std::string::npos) {
      const std::size_t space = line.rfind(' ', width);
      fmt::print("  {}\n", line.substr(0, space));
      line.erase(0, space + 1);
    }
    fmt::print("  {}\n", line);
  }
}

}  // namespace

std::vector<Trap> read_traps(const std::string& notes, const std::string& folder) {
  std::vector<Trap> traps;
  std::string* item = nullptr;  // the one that an indented line continues
  std::istringstream lines(notes);
  for (std::string line; std::getline(lines, line);) {
    line.erase(line.find_last_not_of(" \r") + 1);
    const std::size_t label_end = line.find(":** ");
    if (line.starts_with("## ")) {
      traps.push_back({line.substr(3), folder + "/" + line.substr(3)});
      item = nullptr;
    } else if (!traps.empty() && line.starts_with("- **") && label_end != std::string::npos) {
      item = &part_of(traps.back(), line.substr(4, label_end - 4));
      *item = line.substr(label_end + 4);
    } else if (item != nullptr && line.starts_with(' ')) {
      *item += line.substr(line.find_first_not_of(' ') - 1);
    } else {
      item = nullptr;
    }
  }
  for (const Trap& trap : traps) {
    if (trap.mistake.empty() || trap.cause.empty() || trap.tool.empty() || trap.fix.empty()) {
      throw std::runtime_error("traps/README.md: " + trap.name +
                               " needs a Mistake, a Cause, a Tool and a Fix");
    }
  }
  return traps;
}

void exec_trap(const Trap& trap) {
  execl(trap.program.c_str(), trap.program.c_str(), nullptr);
  fail_to_run(trap);
}

int show_trap(const Trap& trap, Report& report, bool json) {
  if (access(trap.program.c_str(), X_OK) != 0) fail_to_run(trap);
  report.device = open_device();
  Ending plain{0, "Only a GPU can show this symptom; the emulator has nothing to report."};
  Ending checked{0, ""};
  const bool can_show = !emulated() || trap.needs_gpu.empty();
  if (!emulated()) {
    plain = run_process({trap.program});
  } else if (can_show) {
    setenv("LAB_CHECK", "0", 1);
    plain = run_process({trap.program});
    setenv("LAB_CHECK", "1", 1);
    checked = run_process({trap.program});
  }
  const bool showed = plain.status != 0 || checked.status != 0;
  if (can_show && plain.status == 0) {
    plain.output +=
        emulated() && !showed
            ? "The result is right, and checking mode finds no error.\n"
            : "The result is right this time. That alone does not make the code right.\n";
  }

  std::vector<std::pair<std::string, std::string>> sections{{"symptom", plain.output}};
  if (checked.status != 0 && checked.output != plain.output) {
    sections.emplace_back("checking mode", checked.output);
  }
  if (json) {
    sections.insert(
        sections.end(),
        {{"line", trap.line}, {"cause", trap.cause}, {"tool", trap.tool}, {"fix", trap.fix}});
    report.fields.push_back({"trap", trap.name});
    for (const auto& [heading, text] : sections) report.fields.push_back({heading, text});
    fmt::print("{}", to_json(report));
  } else {
    fmt::print("{}, trap {}, on {}\n", report.lesson, trap.name, report.device);
    if (!trap.symptom.empty()) sections.insert(sections.begin(), {"look for", trap.symptom});
    for (const auto& [heading, text] : sections) print_section(heading, text);
    fmt::print(
        "\nWhen you have tried to find it, {}/traps/README.md has the line, the cause and the "
        "fix.\n",
        report.lesson);
  }
  if (plain.status == skipped_status) return skipped_status;
  return showed ? 1 : 0;
}

}  // namespace lab
