#include "picture_file.hpp"

#include <unistd.h>

#include <csignal>

#include "common/check.hpp"
#include "parallel_png.hpp"
#include "steps/save.hpp"

PictureFile::PictureFile(const std::optional<std::string>& path) : path_(path.value_or("")) {
  std::signal(SIGXFSZ, SIG_IGN);  // so that a limit on file size is an error like any other
  if (path) {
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
