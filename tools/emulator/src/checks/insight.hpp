#pragma once

#include "engine/insight.hpp"

namespace emulator {

Insight insight_of_checkers();

}  // namespace emulator
