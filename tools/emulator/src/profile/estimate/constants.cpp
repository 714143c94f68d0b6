#include "profile/estimate/constants.hpp"

#include "support/json.hpp"

namespace emulator::profile {

Constants::Constants(const Card& card) : card(card) {
  const Json all = Json::parse(
#include "constants.inc"
  );
  const Json& own = all.at(std::string(card.key));
  is_measured = own.at("is_measured");
  median_error = own.value("median_error", 0.0);
#define EMULATOR_READ(name) name = own.at(#name);
  EMULATOR_CONSTANTS(EMULATOR_READ)
#undef EMULATOR_READ
#define EMULATOR_NAME(name) #name,
  constexpr std::array names{EMULATOR_FORMS(EMULATOR_NAME)};
#undef EMULATOR_NAME
  for (std::size_t i = 0; i < names.size(); ++i) {
    std::string name = names.at(i);
    if (name.ends_with('_')) name.pop_back();
    const Json& form = own.at("forms").at(name);
    forms.at(i) = {form.at("slots"), form.at("cycles"), form.at("latency")};
  }
  for (const auto& [name, copy] : own.at("copies").items())
    copies[name] = {copy.at("start"), copy.at("byte")};
}

}  // namespace emulator::profile
