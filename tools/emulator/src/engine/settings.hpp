// What the environment asks of the emulator. docs/emulator.md describes each variable.
#pragma once

#include <optional>
#include <string>

#include "engine/card.hpp"
#include "report/sink.hpp"

namespace emulator {

struct Settings {
  // Throws a Diagnostic for a value that means nothing.
  static Settings from_environment();

  const Card* card = all_cards().data();
  unsigned threads = 0;  // 0 for all cores
  bool checking = true;
  bool concurrent_managed_access = true;
  Sink::Options reports;
  std::optional<std::string> profile;  // a file's path
  std::optional<std::string> trace;    // what to trace
  std::optional<std::string> record;   // the path of the debugger's record
  std::string record_selection;
};

}  // namespace emulator
