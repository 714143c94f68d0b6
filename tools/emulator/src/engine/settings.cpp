#include "engine/settings.hpp"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <sstream>

#include "support/text.hpp"

namespace emulator {
namespace {

constexpr unsigned max_host_threads = 1024;

std::string trimmed(const std::string& text) {
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  return first == std::string::npos
             ? ""
             : text.substr(first, text.find_last_not_of(" \t\r\n") + 1 - first);
}

// A variable that is empty counts as not set.
std::optional<std::string> variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr && *value != '\0' ? std::optional<std::string>(value) : std::nullopt;
}

[[noreturn]] void refuse(const char* name, const std::string& value, std::string fix) {
  throw Diagnostic{Problem::bad_setting,
                   {},
                   fmt::format("{} cannot hold '{}'", name, value),
                   {},
                   std::move(fix)};
}

// 0 if the text is not a number.
unsigned number_in(std::string_view text) {
  unsigned number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc{} && end == text.end() ? number : 0;
}

const Card& card_named(const std::string& given) {
  std::string key = trimmed(given);
  std::ranges::transform(key, key.begin(),
                         [](unsigned char letter) { return std::tolower(letter); });
  std::vector<std::string_view> keys;
  for (const Card& card : all_cards()) {
    if (card.key == key) return card;
    keys.push_back(card.key);
  }
  refuse("LAB_CARD", given, fmt::format("choose one of {}", fmt::join(keys, ", ")));
}

std::vector<Sink::AllowedLine> allowed_lines(const std::string& list) {
  std::vector<Sink::AllowedLine> lines;
  std::istringstream items(list);
  for (std::string item; std::getline(items, item, ',');) {
    item = trimmed(item);
    if (item.empty()) continue;
    if (item.ends_with(':')) item.pop_back();  // as when it is copied from a report
    const std::size_t colon = item.rfind(':');
    const unsigned number = colon != std::string::npos ? number_in(item.substr(colon + 1)) : 0;
    if (number == 0 || colon == 0) {
      refuse("LAB_ALLOW", item, "give places as FILE:LINE, parted by commas");
    }
    lines.push_back({item.substr(0, colon), number});
  }
  return lines;
}

}  // namespace

Settings Settings::from_environment() {
  Settings settings{.checking = variable("LAB_CHECK") != "0",
                    .concurrent_managed_access = variable("LAB_CONCURRENT_MANAGED_ACCESS") != "0",
                    .reports = {.warnings_are_errors = variable("LAB_WARNINGS") == "error"},
                    .profile = variable("LAB_PROFILE"),
                    .record = variable("LAB_RECORD"),
                    .record_selection = variable("LAB_RECORD_SELECTION").value_or("")};
  if (const char* selection = std::getenv("LAB_TRACE")) settings.trace = selection;
  if (const auto card = variable("LAB_CARD")) settings.card = &card_named(*card);
  if (const auto list = variable("LAB_ALLOW")) settings.reports.allowed = allowed_lines(*list);
  if (const auto form = variable("LAB_REPORTS")) {
    if (form != "text" && form != "json") refuse("LAB_REPORTS", *form, "choose text or json");
    settings.reports.as_json = form == "json";
  }
  if (const auto threads = variable("LAB_THREADS")) {
    settings.threads = number_in(trimmed(*threads));
    if (settings.threads == 0 || settings.threads > max_host_threads) {
      refuse("LAB_THREADS", *threads, fmt::format("give a number from 1 to {}", max_host_threads));
    }
  }
  return settings;
}

}  // namespace emulator
