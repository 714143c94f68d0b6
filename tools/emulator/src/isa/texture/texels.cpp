#include "isa/texture/texels.hpp"

#include "isa/arithmetic/float_modes.hpp"

namespace emulator::isa {
namespace {

bool holds_halves(const TexelFormat& format) {
  return format.kind == cudaChannelFormatKindFloat && format.channel_bits == 16;
}

bool is_normalized(const ImageObject& texture) {
  return texture.sampling.readMode == cudaReadModeNormalizedFloat;
}

bool is_filtered_as_integer(const ImageObject& texture) {
  return is_normalized(texture) && texture.sampling.sRGB == 0;
}

float from_srgb(double value) {
  return static_cast<float>(value <= 0.04045 ? value / 12.92
                                             : std::pow((value + 0.055) / 1.055, 2.4));
}

u32 convert(const ImageObject& texture, unsigned channel, s64 stored) {
  const TexelFormat& format = texture.format;
  if (holds_halves(format)) {
    return std::bit_cast<u32>(half_format.value_of(stored));
  }
  if (!is_normalized(texture)) return stored;
  const float value = std::max(static_cast<float>(stored) / format.largest_integer(), -1.0F);
  const bool is_srgb = texture.sampling.sRGB != 0 && format.largest_integer() == 255 && channel < 3;
  return std::bit_cast<u32>(is_srgb ? from_srgb(value) : value);
}

// What a channel holds, before any conversion. The border colour is first put in the texture's own
// format, and integers take its bits as they are.
s64 stored_channel(const ImageObject& texture, const Tap& tap, const Texel& stored,
                   unsigned channel) {
  const TexelFormat& format = texture.format;
  const unsigned bits = format.channel_bits;
  const bool is_signed = format.kind == cudaChannelFormatKindSigned;
  if (!tap.is_border()) {
    return bits == 32 ? stored[channel]
                      : packed_field(u64{stored[1]} << 32 | stored[0], channel, bits, is_signed);
  }
  const float colour = texture.sampling.borderColor[channel];
  if (holds_halves(format)) return half_format.round(colour, Rounding::zero);
  if (!is_normalized(texture)) return packed_field(std::bit_cast<u32>(colour), 0, bits, is_signed);
  return std::lround(std::clamp(colour, is_signed ? -1.0F : 0.0F, 1.0F) * format.largest_integer());
}

// A normalized integer is filtered in 16 bits.
float filtered_integer(const TexelFormat& format, s64 sum) {
  const bool is_signed = format.kind == cudaChannelFormatKindSigned;
  s64 widened = (sum + whole_weight / 2) >> weight_bits;
  if (format.channel_bits == 8)
    widened = is_signed ? sum + ((sum + (sum >> 12 << 4) + 64) >> 7) : sum + widened;
  return std::max(static_cast<float>(widened) / (is_signed ? 32767.0F : 65535.0F), -1.0F);
}

// Floats are rounded to the texture's own precision, and a tie goes away from zero. A GPU also
// drops the low bits of a texel that is much smaller than its neighbours, so its last bit can
// differ.
float filtered_float(const TexelFormat& format, double sum) {
  const double value = sum / whole_weight * (1 + 0x1p-50);
  if (!holds_halves(format)) return with_gpu_nan(static_cast<float>(value));
  return half_format.value_of(half_format.round(value, Rounding::nearest));
}

}  // namespace

Texel tap_value(const ImageObject& texture, const Tap& tap, const Texel& stored) {
  if (texture.format.channel_bits == 32 && !tap.is_border()) return stored;
  Texel texel{};
  for (unsigned i = 0; i < texture.format.channels; ++i)
    texel[i] = convert(texture, i, stored_channel(texture, tap, stored, i));
  return texel;
}

void Blend::add(const ImageObject& texture, const Tap& tap, const Texel& stored) {
  for (unsigned i = 0; i < texture.format.channels; ++i) {
    const s64 held = stored_channel(texture, tap, stored, i);
    const double value =
        is_filtered_as_integer(texture) ? held : std::bit_cast<float>(convert(texture, i, held));
    sums_[i] += tap.weight * value;
  }
}

Texel Blend::result(const ImageObject& texture) const {
  const TexelFormat& format = texture.format;
  Texel texel{};
  for (unsigned i = 0; i < format.channels; ++i) {
    texel[i] = std::bit_cast<u32>(is_filtered_as_integer(texture)
                                      ? filtered_integer(format, static_cast<s64>(sums_[i]))
                                      : filtered_float(format, sums_[i]));
  }
  return texel;
}

}  // namespace emulator::isa
