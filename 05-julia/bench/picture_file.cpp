#include "picture_file.hpp"

#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <csignal>
#include <filesystem>
#include <set>

#include "common/check.hpp"
#include "parallel_png.hpp"
#include "steps/save.hpp"

// Other programs go by a file's name, so a PNG must not be saved under that of another format.
static void refuse_other_formats(const std::string& path) {
  static const std::set<std::string> others{
      ".avif", ".bmp", ".eps",  ".exr", ".gif", ".hdr", ".heic", ".heif", ".ico", ".jfif",
      ".jp2",  ".jpe", ".jpeg", ".jpg", ".jxl", ".pam", ".pbm",  ".pdf",  ".pgm", ".pnm",
      ".ppm",  ".psd", ".qoi",  ".svg", ".tga", ".tif", ".tiff", ".webp"};
  std::string ending = std::filesystem::path(path).extension();
  std::ranges::transform(ending, ending.begin(), [](unsigned char c) { return std::tolower(c); });
  if (others.contains(ending)) {
    throw lab::BadInput("--output: only PNG is written, so end the name with .png, not " + ending);
  }
}

PictureFile::PictureFile(const std::optional<std::string>& path) : path_(path.value_or("")) {
  std::signal(SIGXFSZ, SIG_IGN);  // so that a limit on file size is an error like any other
  if (path) {
    refuse_other_formats(*path);
    file_.emplace(*path);
  } else if (access(".", W_OK) != 0) {
    throw lab::BadInput("cannot write 'julia.png' in this folder; name a file with --output");
  }
}

std::string PictureFile::write(const View& view, const unsigned char* rgb) {
  const std::string png = encode_png_in_parallel(view.frame.width, view.frame.height, rgb);
  if (!file_) return save_without_replacing(png);
  file_->write(png);
  file_->commit();
  return path_;
}
