// The two forms of a report.
#pragma once

#include <string>

#include "report/diagnostic.hpp"

namespace emulator {

// As compilers write them:
//
//   sum.cu:7: error: data race within a warp: ...
//       7 |   *sum += x[i];
//   sum.cu:15: note: the memory was allocated here
//      15 |   cudaMalloc(&sum, sizeof(float));
//   fix: ...
std::string as_text(const Diagnostic& diagnostic);

// One object, on one line.
std::string as_json(const Diagnostic& diagnostic);

}  // namespace emulator
