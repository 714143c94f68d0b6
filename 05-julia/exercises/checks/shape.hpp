// For the checks in this folder, which may be an instructor's own.
#pragma once

#include "tools/harness/shape.hpp"
