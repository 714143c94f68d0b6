#pragma once

#include "common/runner/output_file.hpp"
#include "keys.hpp"

// Numbers go one to a line, in the shortest form that reads back the same. Bytes go as they are.
void write_keys(lab::OutputFile& file, const Keys& keys);
