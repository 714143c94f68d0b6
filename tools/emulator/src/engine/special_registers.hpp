#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "engine/instruction.hpp"

namespace emulator {

// An instruction that reads %tid.x or its like into out[0], which the caller adds.
std::optional<Instruction> special_register_read(std::string_view name);

}  // namespace emulator
