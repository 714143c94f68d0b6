// From the mangled names in PTX back to those in the source.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace emulator {

// With its namespaces and template arguments, and no result type or parameters: "reduce<2>".
std::string function_name(std::string_view mangled);

// As "float const*". None for an extern "C" function.
std::vector<std::string> parameter_types(std::string_view mangled);

// The last part alone: "tile" for a variable of that name in a function.
std::string variable_name(std::string_view mangled);

}  // namespace emulator
