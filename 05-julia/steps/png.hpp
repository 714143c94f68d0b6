// Encoding a picture as a PNG. This file holds stb's code, so include it in only one source file of
// a program.
#pragma once

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STBI_WRITE_NO_STDIO  // its own file functions ignore a failed write
#if __has_include(<stb/stb_image_write.h>)
#include <stb/stb_image_write.h>  // where Debian and Ubuntu install it
#else
#include <stb_image_write.h>
#endif

#include <new>
#include <string>

// `rgb` has three bytes for each pixel, row after row.
inline std::string encode_png(int width, int height, const unsigned char* rgb) {
  // On fractals these take half the time of the defaults, for a file that is no larger.
  stbi_write_force_png_filter = 0;
  stbi_write_png_compression_level = 5;
  const auto append = [](void* png, void* bytes, int size) {
    static_cast<std::string*>(png)->append(static_cast<const char*>(bytes), size);
  };
  std::string png;
  if (stbi_write_png_to_func(append, &png, width, height, 3, rgb, 3 * width) == 0) {
    throw std::bad_alloc();
  }
  return png;
}
