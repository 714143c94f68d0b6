// From a view to a picture on disk.
#pragma once

#include <string>
#include <vector>

#include "julia.hpp"

namespace lab {
class OutputFile;
}

std::vector<std::string> palette_names();

// Three bytes a pixel, each the mean of samples x samples points.
std::vector<unsigned char> colour(const View& view, const std::string& palette, unsigned samples);

void write_png(lab::OutputFile& file, const View& view, const std::vector<unsigned char>& rgb);
