#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace emulator {

using Json = nlohmann::ordered_json;

// A source file need not be in UTF-8. Its other bytes become U+FFFD.
inline std::string to_text(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace emulator
