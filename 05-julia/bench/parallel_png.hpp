#pragma once

#include <string>

// The bytes of a PNG file, compressed on all cores. `rgb` has three bytes for each pixel, row after
// row.
std::string encode_png_in_parallel(unsigned width, unsigned height, const unsigned char* rgb);
