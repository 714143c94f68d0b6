// From what the user asks for to the frame that the kernels draw.
#pragma once

#include <string>

#include "julia.hpp"

// stb_image_write computes sizes in an int, and common decoders refuse a longer side.
constexpr std::uint64_t most_pixels = std::uint64_t{1} << 28;
constexpr std::uint64_t longest_side = 1'000'000;

struct Wish {
  std::uint64_t width;
  std::uint64_t height;
  std::uint64_t max_iterations = 200;
  std::uint64_t samples = 2;  // each way, in a pixel
  std::string c = "-0.8,0.156";
  std::string center = "0,0";
  double zoom = 1;  // at 1, the shorter side spans 3
};

// Throws BadInput if it cannot be drawn.
View view_for(const Wish& wish);
