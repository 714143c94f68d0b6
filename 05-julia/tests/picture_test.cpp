#include <zlib.h>

#include <string>
#include <vector>

#include "parallel_png.hpp"
#include "reference.hpp"
#include "tools/harness/testing/testing.hpp"

namespace {

// The zlib stream that a PNG's IDAT chunks hold between them.
std::vector<unsigned char> stream_of(const std::string& png) {
  std::vector<unsigned char> stream;
  for (std::size_t at = 8; at < png.size();) {
    std::size_t size = 0;
    for (int i = 0; i < 4; ++i) size = size << 8 | static_cast<unsigned char>(png.at(at + i));
    const std::string data = png.substr(at + 8, size);
    if (png.substr(at + 4, 4) == "IDAT") stream.insert(stream.end(), data.begin(), data.end());
    at += size + 12;
  }
  return stream;
}

}  // namespace

TEST_CASE("strips that are compressed apart make one zlib stream") {
  // The shortest strip is 16384 bytes, which is one row of 5461 pixels, or 4096 rows of one.
  const std::vector<std::pair<unsigned, unsigned>> sizes{
      {1, 1}, {5460, 1}, {5461, 3}, {5462, 1}, {1, 4097}, {40'000, 2}, {701, 577}};
  for (const auto& size : sizes) {
    const auto [width, height] = size;
    for (const unsigned values : {1, 3, 256}) {  // 256 is noise, which grows
      std::vector<unsigned char> rgb(std::size_t{3} * width * height);
      std::vector<unsigned char> scanlines;
      for (std::size_t i = 0; i < rgb.size(); ++i) {
        rgb[i] = 1 + lab::random_bits(width, i) % values;
        if (i % (std::size_t{3} * width) == 0) scanlines.push_back(0);
        scanlines.push_back(rgb[i]);
      }
      const auto stream = stream_of(encode_png_in_parallel(width, height, rgb.data()));
      std::vector<unsigned char> again(scanlines.size());
      uLongf again_size = again.size();
      CHECK(uncompress(again.data(), &again_size, stream.data(), stream.size()) == Z_OK);
      CHECK(again == scanlines);
    }
  }
}

TEST_CASE("a spoiled picture is never called right") {
  lab::need_device();
  const Style style{palette_named("dusk"), 1};
  for (const std::uint64_t side : {20, 70}) {  // the check takes in all of the first
    const View view = view_for({.width = side, .height = side, .max_iterations = 30});
    std::vector<unsigned char> rgb(3 * view.pixels());
    colour(view, style, rgb.data());
    const auto outcome = [&] { return check_picture(view, style, rgb.data(), 1).outcome; };
    CHECK(outcome() == (side == 20 ? lab::Outcome::right : lab::Outcome::inconclusive));
    for (int trial = 0; trial < 10; ++trial) {
      unsigned char& level = rgb[lab::random_bits(side, trial) % rgb.size()];
      level ^= 4;
      CHECK(outcome() != lab::Outcome::right);
      level ^= 4;
    }
    rgb.back() ^= 4;
    CHECK(outcome() == lab::Outcome::wrong);
  }
}
