// What an instruction's modifiers said, kept in the instruction for the function that executes it.
#pragma once

#include <cstring>
#include <initializer_list>
#include <optional>
#include <string_view>

#include "engine/decoder.hpp"
#include "engine/function_builder.hpp"

namespace emulator::isa {

// A copy that lasts as long as the instruction.
template <class T>
const T* keep(Decoder& decoder, const T& value) {
  return static_cast<const T*>(
      decoder.function().code().settings.emplace_back(std::make_shared<T>(value)).get());
}

// Settings of up to 8 bytes are held in the instruction itself, and it points to larger ones.
template <class Settings>
void set_settings(Decoder& decoder, const Settings& settings) {
  if constexpr (sizeof(Settings) <= sizeof decoder.instruction.immediate) {
    std::memcpy(&decoder.instruction.immediate, &settings, sizeof(Settings));
  } else {
    set_settings(decoder, keep(decoder, settings));
  }
}

template <class Settings>
decltype(auto) settings_of(const Instruction& instruction) {
  if constexpr (sizeof(Settings) <= sizeof instruction.immediate) {
    Settings settings;
    std::memcpy(static_cast<void*>(&settings), &instruction.immediate, sizeof(Settings));
    return settings;
  } else {
    return *settings_of<const Settings*>(instruction);
  }
}

// Like take_one_of(), for a modifier that must be there.
inline unsigned require_one_of(Decoder& decoder, std::initializer_list<std::string_view> names) {
  const std::optional<unsigned> index = decoder.take_one_of(names);
  if (!index) throw UnsupportedForm{};
  return *index;
}

}  // namespace emulator::isa
