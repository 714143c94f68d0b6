#include "report/format.hpp"

#include <array>

#include "support/json.hpp"
#include "support/text.hpp"

namespace emulator {
namespace {

const char* name_of(Severity severity) { return severity == Severity::error ? "error" : "warning"; }

const char* name_of(Problem problem) {
#define EMULATOR_NAME(name) #name,
  constexpr std::array names{EMULATOR_PROBLEMS(EMULATOR_NAME)};
#undef EMULATOR_NAME
  return names.at(static_cast<std::size_t>(problem));
}

std::string place(SourceLine line) {
  return line ? fmt::format("{}:{}: ", line.file->path, line.number) : "";
}

std::string excerpt(SourceLine line) {
  const std::string text = text_of(line);
  return text.empty() ? "" : fmt::format("{:5} | {}\n", line.number, text);
}

Json located(SourceLine line, const std::optional<ThreadPosition>& thread,
             const std::string& text) {
  Json object{{"message", text}};
  if (line) object.update({{"file", line.file->path}, {"line", line.number}});
  if (thread) {
    object.update(
        {{"operation", thread->operation}, {"block", thread->block}, {"thread", thread->thread}});
  }
  return object;
}

}  // namespace

std::string as_text(const Diagnostic& diagnostic) {
  std::string text =
      fmt::format("{}{}: {}\n{}", place(diagnostic.line), name_of(diagnostic.severity),
                  diagnostic.message, excerpt(diagnostic.line));
  SourceLine shown = diagnostic.line;
  for (const Note& note : diagnostic.notes) {
    text += fmt::format("{}note: {}\n", place(note.line), note.text);
    if (!note.line || note.line == shown) continue;
    text += excerpt(note.line);
    shown = note.line;
  }
  return diagnostic.fix.empty() ? text : fmt::format("{}fix: {}\n", text, diagnostic.fix);
}

std::string as_json(const Diagnostic& diagnostic) {
  Json object{{"severity", name_of(diagnostic.severity)}, {"kind", name_of(diagnostic.problem)}};
  object.update(located(diagnostic.line, diagnostic.thread, diagnostic.message));
  object["notes"] = Json::array();
  for (const Note& note : diagnostic.notes) {
    object["notes"].push_back(located(note.line, note.thread, note.text));
  }
  object["fix"] = diagnostic.fix;
  return to_text(object) + '\n';
}

}  // namespace emulator
