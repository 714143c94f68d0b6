#include <cmath>
#include <nlohmann/json.hpp>

#include "tools/harness/machine.hpp"
#include "tools/harness/report.hpp"
#include "tools/harness/text.hpp"

namespace lab {
namespace {

using Json = nlohmann::ordered_json;

// A file's name need not be UTF-8, so bytes that are not are replaced.
std::string dump(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

struct FieldValue {
  Json operator()(std::monostate /*null*/) const { return nullptr; }
  Json operator()(std::uint64_t count) const { return count; }
  Json operator()(const std::string& text) const { return text; }
  Json operator()(double number) const {
    if (std::isnan(number)) return "nan";
    if (std::isinf(number)) return number > 0 ? "inf" : "-inf";
    return number;
  }
};

void add_fields(Json& object, const std::vector<Field>& fields) {
  for (const Field& field : fields) object[field.name] = std::visit(FieldValue{}, field.value);
}

Json row_object(const Report& report, const Row& row) {
  Json object{{"name", row.name}, {"peer", row.baseline}};
  if (!row.skipped.empty()) {
    object["skipped"] = row.skipped;
    return object;
  }
  const Outcome outcome = row.verdict.outcome;
  object["ok"] = outcome == Outcome::inconclusive ? Json() : Json(outcome == Outcome::right);
  object["ms"] = row.timing ? Json(row.timing->ms) : Json();
  if (row.timing) {
    object["spread"] = row.timing->spread;
    object["repeats"] = row.timing->repeats;
    object["per_second"] = row.per_second;
  }
  if (row.share_of_peak > 0) object["share_of_peak"] = row.share_of_peak;
  if (const Row* baseline = report.baseline_of(row)) {
    object["against"] = baseline->name;
    object["ratio"] = row.per_second / baseline->per_second;
  }
  if (row.counts) {
    const std::optional<double> ms = row.estimated_ms();
    object["estimated_ms"] = ms ? Json(*ms) : Json();
  }
  if (const auto comparison = report.estimated_comparison(row)) {
    object["estimated_against"] = comparison->against;
    object["estimated_ratio"] = comparison->ratio;
  }
  if (!row.verdict.note.empty()) object["note"] = row.verdict.note;
  add_fields(object, row.verdict.fields);
  return object;
}

}  // namespace

std::string valid_utf8(std::string_view text) { return Json::parse(dump(text)).get<std::string>(); }

std::string to_json(const Report& report) {
  Json object{{"lesson", report.lesson}, {"args", report.arguments},
              {"device", report.device}, {"emulated", emulated()},
              {"n", report.n},           {"steps", Json::array()}};
  if (emulated()) object["checking"] = emulator_is_checking();
  for (const Row& row : report.rows) object["steps"].push_back(row_object(report, row));
  add_fields(object, report.fields);
  return dump(object) + "\n";
}

}  // namespace lab
