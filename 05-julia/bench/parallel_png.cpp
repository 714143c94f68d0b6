// A PNG's pixels are one zlib stream: a header, any number of compressed blocks, and a checksum. So
// each core can compress a strip of its own, as long as its blocks end on a whole byte, where the
// next can start. The stream may be cut into any number of the file's chunks: here, one a strip.
#define ZLIB_CONST
#include "parallel_png.hpp"

#include <zlib.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <new>
#include <string_view>
#include <vector>

#include "common/grid.hpp"

namespace {

using namespace std::string_literals;

constexpr int level = 3;                              // the highest that uses zlib's quick method
constexpr std::size_t window_bytes = 1 << MAX_WBITS;  // how far back a match may look

std::string big_endian(std::uint32_t number) {
  std::string bytes;
  for (const int shift : {24, 16, 8, 0}) bytes += static_cast<char>(number >> shift);
  return bytes;
}

std::string chunk(std::string_view type, std::string_view data) {
  std::string bytes = big_endian(data.size()).append(type).append(data);
  const auto* const checked = reinterpret_cast<const unsigned char*>(bytes.data()) + 4;
  return bytes += big_endian(crc32(0, checked, bytes.size() - 4));
}

// What is compressed: each row of pixels, after a byte of 0 that says "not filtered". Filters help
// with photographs, but make a fractal's file no smaller.
struct Scanlines {
  const unsigned char* rgb;
  std::size_t row_bytes;
  std::size_t rows;

  [[nodiscard]] std::size_t size() const { return (1 + row_bytes) * rows; }

  void copy(std::size_t first, std::size_t last, unsigned char* out) const {
    while (first < last) {
      const std::size_t place = first % (1 + row_bytes);
      const std::size_t count = place == 0 ? 1 : std::min(1 + row_bytes - place, last - first);
      if (place == 0) {
        *out = 0;
      } else {
        std::memcpy(out, rgb + first / (1 + row_bytes) * row_bytes + place - 1, count);
      }
      out += count;
      first += count;
    }
  }
};

struct Strip {
  std::string chunk;  // empty if there was no memory for it
  std::size_t size = 0;
  uLong checksum = 0;
};

// zlib's tables, and two buffers. Each thread makes them once, and uses them for all its strips.
class Compressor {
 public:
  // A negative size of window asks for bare blocks, with no header or checksum.
  Compressor() { deflateInit2(&stream_, level, Z_DEFLATED, -MAX_WBITS, 8, Z_DEFAULT_STRATEGY); }
  Compressor(const Compressor&) = delete;
  Compressor& operator=(const Compressor&) = delete;
  ~Compressor() { deflateEnd(&stream_); }

  Strip compress(const Scanlines& lines, std::size_t first, std::size_t last) try {
    if (deflateReset(&stream_) != Z_OK) return {};
    // These are level 3's settings, but for the third: stop searching only at the longest match
    // there can be. Bands of one colour have many such, and the file may be a third smaller.
    deflateTune(&stream_, 4, 6, 258, 32);

    // The decoder will have seen what comes before the strip, so the strip may refer to it. Nearly
    // all the matches are in the row above, and showing zlib more than that only costs time.
    const std::size_t seen = std::min({first, lines.row_bytes + 16, window_bytes});
    const std::size_t size = last - first;
    in_.resize(seen + size);
    out_.resize(size + 1024);  // noise grows by a few dozen bytes
    lines.copy(first - seen, last, in_.data());
    if (seen > 0) deflateSetDictionary(&stream_, in_.data(), seen);

    stream_.next_in = in_.data() + seen;
    stream_.avail_in = size;
    stream_.next_out = reinterpret_cast<unsigned char*>(out_.data());
    stream_.avail_out = out_.size();
    const bool is_last = last == lines.size();
    const int status = deflate(&stream_, is_last ? Z_FINISH : Z_SYNC_FLUSH);
    if (status != (is_last ? Z_STREAM_END : Z_OK) || stream_.avail_out == 0) return {};
    return {chunk("IDAT", {out_.data(), out_.size() - stream_.avail_out}), size,
            adler32(1, in_.data() + seen, size)};
  } catch (const std::bad_alloc&) {
    return {};  // an exception may not leave its thread
  }

 private:
  z_stream stream_{};
  std::vector<unsigned char> in_;
  std::vector<char> out_;
};

std::vector<Strip> compress_strips(const Scanlines& lines) {
  // Short strips give every core a share of a small picture, and long ones compress better. The
  // number of cores plays no part, so that every machine writes the same file.
  const std::size_t strip_bytes = std::clamp<std::size_t>(lines.size() / 64, 1 << 14, 1 << 17);
  std::vector<Strip> strips(lab::ceil_div(lines.size(), strip_bytes));
#pragma omp parallel if (strips.size() > 1)
  {
    Compressor compressor;
#pragma omp for schedule(dynamic)
    for (std::size_t i = 0; i < strips.size(); ++i) {
      const std::size_t first = i * strip_bytes;
      strips[i] = compressor.compress(lines, first, std::min(first + strip_bytes, lines.size()));
    }
  }
  return strips;
}

}  // namespace

std::string encode_png_in_parallel(unsigned width, unsigned height, const unsigned char* rgb) {
  const std::vector<Strip> strips = compress_strips({rgb, std::size_t{3} * width, height});
  std::size_t bytes = 0;
  uLong checksum = 1;
  for (const Strip& strip : strips) {
    if (strip.chunk.empty()) throw std::bad_alloc();
    bytes += strip.chunk.size();
    checksum = adler32_combine(checksum, strip.checksum, static_cast<z_off_t>(strip.size));
  }

  const std::string format = "\x08\x02\0\0\0"s;  // 8 bits each of red, green and blue
  std::string png = "\x89PNG\r\n\x1a\n" +
                    chunk("IHDR", big_endian(width) + big_endian(height) + format) +
                    chunk("IDAT", "\x78\x01");  // zlib's header
  const std::string end = chunk("IDAT", big_endian(checksum)) + chunk("IEND", "");
  png.reserve(png.size() + bytes + end.size());
  for (const Strip& strip : strips) png += strip.chunk;
  png += end;
  return png;
}
