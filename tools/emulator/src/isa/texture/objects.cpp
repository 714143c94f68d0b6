#include "isa/texture/objects.hpp"

#include <deque>

#include "engine/grid.hpp"
#include "engine/machine.hpp"
#include "support/text.hpp"

namespace emulator::isa {
namespace {

struct Objects : std::deque<ImageObject> {};

}  // namespace

std::uint64_t add_object(Machine& machine, ImageObject object) {
  Objects& objects = machine.attachments.get<Objects>();
  objects.push_back(std::move(object));
  return objects.size();
}

ImageObject* find_object(const Machine& machine, std::uint64_t handle, ImageObject::Kind kind) {
  Objects* objects = machine.attachments.find<Objects>();
  if (objects == nullptr || handle == 0 || handle > objects->size()) return nullptr;
  ImageObject& object = (*objects)[handle - 1];
  return object.kind == kind ? &object : nullptr;
}

const ImageObject& live_object(Warp& warp, const Instruction& instruction, std::uint64_t handle,
                               ImageObject::Kind kind) {
  const ImageObject* object = find_object(warp.block.grid.machine, handle, kind);
  if (object != nullptr && !object->destroyed) return *object;
  const bool is_texture = kind == ImageObject::Kind::texture;
  fail_grid(
      warp, instruction, Fault::illegal_address,
      {.problem = Problem::bad_address,
       .message =
           fmt::format("the kernel uses a {} object that {}", is_texture ? "texture" : "surface",
                       object != nullptr ? "has been destroyed" : "was never created"),
       .fix = fmt::format("make it with {}, and destroy it only after the kernel has finished",
                          is_texture ? "cudaCreateTextureObject" : "cudaCreateSurfaceObject")});
}

}  // namespace emulator::isa
