// Making, describing and destroying texture and surface objects.

#include "isa/texture/objects.hpp"
#include "runtime/api.hpp"
#include "runtime/array.hpp"
#include "support/text.hpp"

namespace emulator::runtime {
namespace {

using isa::Image;
using isa::ImageObject;
using isa::TexelFormat;
using Kind = ImageObject::Kind;

constexpr std::size_t texture_alignment = 512;
constexpr std::size_t texture_pitch_alignment = 32;
constexpr std::size_t max_linear_texels = 1 << 28;
constexpr std::size_t max_pitched_width = 131072;
constexpr std::size_t max_pitched_height = 65000;

TexelFormat texel_format(const cudaChannelFormatDesc& format) {
  if (format.f > cudaChannelFormatKindNone)
    unsupported("a compressed, planar or normalized channel format");
  const int bits = format.x;
  const unsigned channels = format.y == 0 ? 1 : (format.z == 0 ? 2 : 4);
  const int upper_bits = channels == 4 ? bits : 0;
  const bool has_size =
      bits == 32 || bits == 16 || (bits == 8 && format.f != cudaChannelFormatKindFloat);
  if (!has_size || format.f == cudaChannelFormatKindNone || format.y != (channels > 1 ? bits : 0) ||
      format.z != upper_bits || format.w != upper_bits) {
    fail(cudaErrorInvalidChannelDescriptor,
         "a texel has 1, 2 or 4 channels, all of 8, 16 or 32 bits");
  }
  return {format.f, channels, static_cast<unsigned>(bits)};
}

void add_array(ImageObject& object, const cudaArray& array) {
  const bool has_layers = (array.flags & (cudaArrayLayered | cudaArrayCubemap)) != 0;
  const auto width = static_cast<int>(array.extent.width);
  const auto height = static_cast<int>(array.extent.height);
  const auto depth = static_cast<int>(array.extent.depth);
  const auto slices = static_cast<int>(array.slices());
  object.format = texel_format(array.format);
  object.levels.push_back(
      {.address = array.memory->address,
       .pitch = array.row_bytes(),
       .size = {width, static_cast<int>(array.rows()), has_layers ? 1 : slices},
       .layers = has_layers ? slices : 1,
       .extent = {width, height != 0 ? height : depth, height != 0 ? depth : 0}});
}

void add_rows(ImageObject& object, const void* pointer, std::size_t width, std::size_t height,
              std::size_t pitch) {
  require(machine().memory.find(address_of(pointer)) != nullptr,
          "the texture's pointer is not to device memory");
  require(address_of(pointer) % texture_alignment == 0,
          "a texture's memory must start at a multiple of cudaDeviceProp::textureAlignment");
  object.levels.push_back({.address = address_of(pointer),
                           .pitch = pitch,
                           .size = {static_cast<int>(width), static_cast<int>(height), 1},
                           .extent = {static_cast<int>(width), static_cast<int>(height), 0}});
}

ImageObject object_over(const cudaResourceDesc& resource, Kind kind) {
  ImageObject object{.kind = kind, .resource = resource};
  if (resource.resType == cudaResourceTypeArray) {
    add_array(object, array_of(resource.res.array.array));
  } else if (resource.resType == cudaResourceTypeMipmappedArray) {
    for (const cudaArray* level : mipmapped_array_of(resource.res.mipmap.mipmap).levels)
      add_array(object, *level);
  } else if (resource.resType == cudaResourceTypeLinear) {
    const auto& linear = resource.res.linear;
    object.format = texel_format(linear.desc);
    const std::size_t width = linear.sizeInBytes / object.format.bytes();
    require(width <= max_linear_texels, "the texture is wider than the device allows");
    add_rows(object, linear.devPtr, width, 1, linear.sizeInBytes);
  } else {
    require(resource.resType == cudaResourceTypePitch2D, "the resource's type is not valid");
    const auto& rows = resource.res.pitch2D;
    object.format = texel_format(rows.desc);
    require(rows.width > 0 && rows.height > 0, "the texture has no texels");
    require(rows.width <= max_pitched_width && rows.height <= max_pitched_height,
            "the texture is larger than the device allows");
    require(rows.pitchInBytes % texture_pitch_alignment == 0,
            "the pitch must be a multiple of cudaDeviceProp::texturePitchAlignment");

    add_rows(object, rows.devPtr, rows.width, rows.height, rows.pitchInBytes);
  }
  return object;
}

// A view reads an array's texels in another format of the same size, or only some levels or layers.
void apply_view(ImageObject& object, const cudaResourceViewDesc& view) {
  require(object.resource.resType == cudaResourceTypeArray ||
              object.resource.resType == cudaResourceTypeMipmappedArray,
          "only an array or a mipmapped array can have a view");
  if (view.format > cudaResViewFormatFloat4) unsupported("a compressed format");
  if (view.format != cudaResViewFormatNone) {
    // The formats come in threes, for 1, 2 and 4 channels.
    constexpr auto u = cudaChannelFormatKindUnsigned, s = cudaChannelFormatKindSigned,
                   f = cudaChannelFormatKindFloat;
    constexpr TexelFormat formats[] = {{u, 1, 8},  {s, 1, 8},  {u, 1, 16}, {s, 1, 16},
                                       {u, 1, 32}, {s, 1, 32}, {f, 1, 16}, {f, 1, 32}};
    TexelFormat format = formats[(view.format - 1) / 3];
    format.channels <<= (view.format - 1) % 3;
    require(format.bytes() == object.format.bytes(),
            "the view's texels differ in size from the array's");
    object.format = format;
  }
  auto& levels = object.levels;
  require(view.firstMipmapLevel <= view.lastMipmapLevel && view.lastMipmapLevel < levels.size(),
          "the view names levels that the array does not have");
  require(
      view.firstLayer <= view.lastLayer && view.lastLayer < static_cast<unsigned>(levels[0].layers),
      "the view names layers that the array does not have");
  levels = {levels.begin() + view.firstMipmapLevel, levels.begin() + view.lastMipmapLevel + 1};
  for (Image& level : levels) {
    level.address = level.row_address(0, 0, static_cast<int>(view.firstLayer));
    level.layers = static_cast<int>(view.lastLayer - view.firstLayer + 1);
  }
  object.view = view;
}

cudaTextureDesc effective_sampling(const ImageObject& object) {
  cudaTextureDesc sampling = object.description;
  const bool is_integer = object.format.kind != cudaChannelFormatKindFloat;
  const bool can_scale = is_integer && object.format.channel_bits < 32;
  const bool scales = sampling.readMode == cudaReadModeNormalizedFloat;
  const bool filters = sampling.filterMode == cudaFilterModeLinear;
  const bool is_mipmap = object.resource.resType == cudaResourceTypeMipmappedArray;
  if (is_integer && !(scales && can_scale) &&
      (filters || (is_mipmap && sampling.mipmapFilterMode == cudaFilterModeLinear))) {
    fail(cudaErrorInvalidFilterSetting, "linear filtering needs a texture that is read as floats");
  }
  if (scales && !can_scale) {
    fail(cudaErrorInvalidNormSetting,
         "only integers of 8 and 16 bits can be read as normalized floats");
  }
  if (filters && sampling.seamlessCubemap != 0) unsupported("seamless filtering of a cubemap");
  if (object.resource.resType == cudaResourceTypeLinear)
    return {.readMode = sampling.readMode, .sRGB = sampling.sRGB};
  if (is_mipmap) sampling.normalizedCoords = 1;
  for (cudaTextureAddressMode& mode : sampling.addressMode) {
    require(mode <= cudaAddressModeBorder, "an address mode is not valid");
    if (sampling.normalizedCoords == 0 && mode != cudaAddressModeBorder)
      mode = cudaAddressModeClamp;
  }
  return sampling;
}

ImageObject& object_of(std::uint64_t handle, Kind kind) {
  ImageObject* object = isa::find_object(machine(), handle, kind);
  require(object != nullptr, "the handle is not that of an object of this kind");
  require(!object->destroyed, "the object has been destroyed");
  return *object;
}

cudaError_t destroy(const char* call, std::uint64_t handle, Kind kind) {
  return api_call(call, [&] {
    if (handle != 0) object_of(handle, kind).destroyed = true;
  });
}

}  // namespace
}  // namespace emulator::runtime

using namespace emulator::runtime;

cudaError_t cudaCreateTextureObject(cudaTextureObject_t* handle, const cudaResourceDesc* resource,
                                    const cudaTextureDesc* description,
                                    const cudaResourceViewDesc* view) {
  return api_call(__func__, [&] {
    ImageObject object = object_over(input(resource), Kind::texture);
    if (view != nullptr) apply_view(object, *view);
    object.description = input(description);
    object.sampling = effective_sampling(object);
    output(handle) = emulator::isa::add_object(machine(), std::move(object));
  });
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t* handle, const cudaResourceDesc* resource) {
  return api_call(__func__, [&] {
    require(input(resource).resType == cudaResourceTypeArray,
            "a surface's resource must be an array");
    output(handle) = emulator::isa::add_object(machine(), object_over(*resource, Kind::surface));
  });
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t handle) {
  return destroy(__func__, handle, Kind::texture);
}

cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t handle) {
  return destroy(__func__, handle, Kind::surface);
}

cudaError_t cudaGetTextureObjectResourceDesc(cudaResourceDesc* resource,
                                             cudaTextureObject_t handle) {
  return api_call(__func__, [&] { output(resource) = object_of(handle, Kind::texture).resource; });
}

cudaError_t cudaGetSurfaceObjectResourceDesc(cudaResourceDesc* resource,
                                             cudaSurfaceObject_t handle) {
  return api_call(__func__, [&] { output(resource) = object_of(handle, Kind::surface).resource; });
}

cudaError_t cudaGetTextureObjectTextureDesc(cudaTextureDesc* description,
                                            cudaTextureObject_t handle) {
  return api_call(__func__,
                  [&] { output(description) = object_of(handle, Kind::texture).description; });
}

cudaError_t cudaGetTextureObjectResourceViewDesc(cudaResourceViewDesc* view,
                                                 cudaTextureObject_t handle) {
  return api_call(__func__, [&] {
    const ImageObject& object = object_of(handle, Kind::texture);
    require(object.view.has_value(), "the texture object was made with no view");
    output(view) = *object.view;
  });
}
