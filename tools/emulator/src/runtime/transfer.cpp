#include "runtime/transfer.hpp"

#include <cstring>

#include "engine/describe.hpp"
#include "runtime/array.hpp"
#include "runtime/kernel.hpp"
#include "runtime/memory.hpp"
#include "support/text.hpp"

namespace emulator::runtime {
namespace {

constexpr const char* direction_fix =
    "the destination comes first, then the source, and the direction must agree with both";

// From the box's first byte to just past its last.
std::uint64_t span_of(const Box& box, cudaExtent extent) {
  using Wide = unsigned __int128;
  const auto capped = [](Wide value) { return std::min<Wide>(value, UINT64_MAX); };
  const Wide rows = capped(Wide{extent.depth - 1} * box.slice_rows + extent.height - 1);
  return capped(rows * box.pitch + extent.width);
}

void check_direction(const Box& to, const Box& from, cudaMemcpyKind direction) {
  if (direction == cudaMemcpyDefault) return;
  const char* const name =
      std::array{"cudaMemcpyHostToHost", "cudaMemcpyHostToDevice", "cudaMemcpyDeviceToHost",
                 "cudaMemcpyDeviceToDevice"}[direction];
  const auto wrong = [&](const char* role, const char* memory) {
    return fmt::format("wrong direction: the copy is {}, but its {} is {} memory", name, role,
                       memory);
  };
  const bool both = direction == cudaMemcpyDeviceToDevice;
  const bool to_device = both || direction == cudaMemcpyHostToDevice;
  const bool from_device = both || direction == cudaMemcpyDeviceToHost;
  if (to_device && !to.allocation) fail_as_misuse(wrong("destination", "host"), direction_fix);
  if (from_device && !from.allocation) fail_as_misuse(wrong("source", "host"), direction_fix);

  // The manual leaves this undefined. The runtime makes the copy, and returns no error.
  const bool bad_destination = !to_device && to.is_device_only();
  if (!bad_destination && (from_device || !from.is_device_only())) return;
  machine().observers.on_undefined_use(
      Diagnostic{Problem::bad_copy,
                 call_origin().line(),
                 wrong(bad_destination ? "destination" : "source", "device"),
                 {},
                 direction_fix});
}

const std::byte* bytes_to_read(const Rows& rows, std::size_t y) {
  return rows.allocation != nullptr ? rows.allocation->bytes_to_read(rows[y])
                                    : static_cast<const std::byte*>(pointer_to(rows[y].first));
}

std::byte* bytes_to_write(const Rows& rows, std::size_t y) {
  return rows.allocation != nullptr ? rows.allocation->bytes_to_write(rows[y])
                                    : static_cast<std::byte*>(pointer_to(rows[y].first));
}

Box box_of(cudaArray_const_t array, const cudaPitchedPtr& pointer, cudaPos position,
           cudaExtent extent) {
  require((array == nullptr) != (pointer.ptr == nullptr),
          "each side of the copy needs an array or a pointer, and not both");
  if (array != nullptr) {
    position.x *= array_of(array).element_bytes();
    return array_box(array, position, extent);
  }
  Box box = linear_box(pointer.ptr, pointer.pitch, pointer.ysize);
  box.address = box.row(position.y, position.z) + position.x;
  return box;
}

}  // namespace

void resolve(Box& box, cudaExtent extent, const char* role, const char* size_fix) {
  if (is_empty(extent)) return;
  if ((extent.height > 1 || extent.depth > 1) && box.pitch < extent.width) {
    throw ApiError{.code = cudaErrorInvalidPitchValue,
                   .reason = fmt::format("the {}'s pitch, {}, is less than the width, {}", role,
                                         box.pitch, extent.width),
                   .fix = "give both in bytes",
                   .is_misuse = true};
  }
  require(extent.depth == 1 || extent.height <= box.slice_rows, "a slice has too few rows");
  if (box.address == 0)
    fail_as_misuse(fmt::format("the {} is a null pointer", role),
                   "allocate the memory first, and check that that succeeded");

  Allocation* memory = box.allocation ? box.allocation.get() : machine().memory.find(box.address);
  if (memory == nullptr) {
    memory = machine().memory.nearest(box.address);
    if (memory == nullptr || memory->kind == MemoryKind::registered) {
      if (is_mapped(box.address, span_of(box, extent))) return;
      fail_as_misuse(
          fmt::format("out of bounds: the {} is not {} of the program's memory", role,
                      counted(span_of(box, extent), "byte")),
          "check that the pointer has been set, and that the size is no more than was allocated");
    }
  }
  if (memory->freed && !belongs_to_graph(*memory)) {
    fail_as_misuse(fmt::format("use after free: the {} is in {}", role, describe_region(*memory)),
                   "free the memory after its last use", allocation_notes(*memory));
  }
  const std::uint64_t size = memory->freed ? memory->allocated_size : memory->size;
  const std::uint64_t offset = box.address - memory->address;
  const std::uint64_t bytes = span_of(box, extent);
  if (offset > size || bytes > size - offset) {
    fail_as_misuse(
        fmt::format("out of bounds: the {} is {} at offset {} of {}", role, counted(bytes, "byte"),
                    static_cast<std::int64_t>(offset), describe_region(*memory)),
        size_fix, allocation_notes(*memory));
  }
  box.allocation = memory->shared_from_this();
}

bool is_usable(Work& work, const Box& box) {
  if (box.allocation == nullptr || !box.allocation->freed) return true;
  machine().report(
      {Problem::bad_copy, work.origin.line(),
       fmt::format("use after free: {} uses {}", work.name, describe_region(*box.allocation)),
       allocation_notes(*box.allocation), "free the memory after its last use"});
  scheduler().set_fault(work, Fault::illegal_address);
  return false;
}

Box linear_box(const void* pointer, std::size_t pitch, std::size_t slice_rows) {
  return {address_of(pointer), pitch, slice_rows};
}

Box array_box(cudaArray_const_t handle, cudaPos position, cudaExtent extent) {
  const cudaArray& array = array_of(handle);
  const auto fits = [](std::size_t start, std::size_t size, std::size_t limit) {
    return start <= limit && size <= limit - start;
  };
  if (!fits(position.x, extent.width, array.row_bytes()) ||
      !fits(position.y, extent.height, array.rows()) ||
      !fits(position.z, extent.depth, array.slices())) {
    fail_as_misuse(fmt::format("out of bounds: the copy does not fit in an array of {} of {}",
                               counted(array.rows(), "row"), counted(array.row_bytes(), "byte")),
                   "a 2-D copy's width counts bytes, and a 3-D copy's counts the array's elements",
                   allocation_notes(*array.memory));
  }
  return {array.memory->address + array.offset_of(0, position.y, position.z) + position.x,
          array.row_bytes(), array.rows(), array.memory};
}

Box symbol_box(const void* symbol, std::size_t offset, std::size_t bytes) {
  Allocation& variable = variable_of(symbol);
  return {variable.address + offset, bytes, 1, variable.shared_from_this()};
}

CopyCommand::CopyCommand(Box to_box, Box from_box, cudaExtent extent, cudaMemcpyKind direction)
    : BriefCommand(Operation::Kind::copy, cudaGraphNodeTypeMemcpy),
      to(std::move(to_box)),
      from(std::move(from_box)),
      extent(extent),
      direction(direction) {
  if (static_cast<unsigned>(direction) > cudaMemcpyDefault) {
    fail(cudaErrorInvalidMemcpyDirection, "the direction is not a cudaMemcpyKind");
  }
  resolve(to, extent, "destination");
  resolve(from, extent, "source");
  if (!is_empty(extent)) check_direction(to, from, direction);
  parameters.srcPtr = {pointer_to(from.address), from.pitch, extent.width, from.slice_rows};
  parameters.dstPtr = {pointer_to(to.address), to.pitch, extent.width, to.slice_rows};
  parameters.extent = extent;
  parameters.kind = direction;
}

void CopyCommand::run(Work& work) const {
  if (is_empty(extent) || !is_usable(work, to) || !is_usable(work, from)) return;
  for (std::size_t z = 0; z < extent.depth; ++z) {
    const Rows target = to.slice(z, extent), source = from.slice(z, extent);
    machine().observers.on_transfer(Transfer{work, target, source});
    for (std::size_t y = 0; y < extent.height; ++y) {
      const std::byte* row = staged.empty() ? bytes_to_read(source, y)
                                            : &staged[(z * extent.height + y) * extent.width];
      std::memmove(bytes_to_write(target, y), row, extent.width);
    }
  }
}

CopyPointer make_copy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind direction) {
  return make_copy(to, bytes, from, bytes, bytes, 1, direction);
}

CopyPointer make_copy(void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch,
                      std::size_t width, std::size_t height, cudaMemcpyKind direction) {
  return std::make_shared<CopyCommand>(linear_box(to, to_pitch, height),
                                       linear_box(from, from_pitch, height),
                                       cudaExtent{width, height, 1}, direction);
}

CopyPointer make_copy(const cudaMemcpy3DParms& p) {
  cudaExtent extent = p.extent;
  if (cudaArray_t array = p.srcArray ? p.srcArray : p.dstArray) {
    extent.width = saturating_product(extent.width, array_of(array).element_bytes());
  }
  auto copy =
      std::make_shared<CopyCommand>(box_of(p.dstArray, p.dstPtr, p.dstPos, extent),
                                    box_of(p.srcArray, p.srcPtr, p.srcPos, extent), extent, p.kind);
  copy->parameters = p;
  return copy;
}

CopyPointer make_copy_to_symbol(const void* symbol, const void* from, std::size_t bytes,
                                std::size_t offset, cudaMemcpyKind direction) {
  if (direction == cudaMemcpyDeviceToHost || direction == cudaMemcpyHostToHost) {
    fail(cudaErrorInvalidMemcpyDirection, "a copy to a symbol goes to the device");
  }
  return std::make_shared<CopyCommand>(symbol_box(symbol, offset, bytes), linear_box(from, bytes),
                                       cudaExtent{bytes, 1, 1}, direction);
}

CopyPointer make_copy_from_symbol(void* to, const void* symbol, std::size_t bytes,
                                  std::size_t offset, cudaMemcpyKind direction) {
  if (direction == cudaMemcpyHostToDevice || direction == cudaMemcpyHostToHost) {
    fail(cudaErrorInvalidMemcpyDirection, "a copy from a symbol comes from the device");
  }
  return std::make_shared<CopyCommand>(linear_box(to, bytes), symbol_box(symbol, offset, bytes),
                                       cudaExtent{bytes, 1, 1}, direction);
}

SetCommand::SetCommand(Box box, cudaExtent extent, std::vector<std::byte> pattern)
    : BriefCommand(Operation::Kind::set, cudaGraphNodeTypeMemset),
      to(std::move(box)),
      extent(extent),
      pattern(std::move(pattern)) {
  resolve(to, extent, "destination");
  if (!is_empty(extent) && to.allocation == nullptr) {
    fail_as_misuse("the destination is pageable host memory", "pass a pointer to device memory");
  }
}

void SetCommand::run(Work& work) const {
  if (is_empty(extent) || !is_usable(work, to)) return;
  for (std::size_t z = 0; z < extent.depth; ++z) {
    const Rows target = to.slice(z, extent);
    machine().observers.on_transfer(Transfer{work, target});
    for (std::size_t y = 0; y < extent.height; ++y) {
      if (pattern.size() == 1) {
        to.allocation->fill(target[y], std::to_integer<unsigned char>(pattern[0]));
        continue;
      }
      std::byte* row = bytes_to_write(target, y);
      std::memcpy(row, pattern.data(), pattern.size());
      for (std::size_t done = pattern.size(); done < extent.width; done *= 2) {
        std::memcpy(row + done, row, std::min(done, extent.width - done));
      }
    }
  }
}

cudaMemsetParams SetCommand::node_parameters() const {
  unsigned value = 0;
  const unsigned bytes = std::min(pattern.size(), sizeof value);
  std::memcpy(&value, pattern.data(), bytes);
  return {pointer_to(to.address), to.pitch, value, bytes, extent.width / bytes, extent.height};
}

std::shared_ptr<SetCommand> make_set(cudaPitchedPtr to, int value, cudaExtent extent) {
  return std::make_shared<SetCommand>(linear_box(to.ptr, to.pitch, to.ysize), extent,
                                      std::vector{static_cast<std::byte>(value)});
}

std::shared_ptr<SetCommand> make_set(const cudaMemsetParams& p) {
  require(p.elementSize == 1 || p.elementSize == 2 || p.elementSize == 4,
          "an element has 1, 2 or 4 bytes");
  const auto* value = reinterpret_cast<const std::byte*>(&p.value);
  return std::make_shared<SetCommand>(
      linear_box(p.dst, p.pitch, p.height),
      cudaExtent{saturating_product(p.width, p.elementSize), p.height, 1},
      std::vector(value, value + p.elementSize));
}

}  // namespace emulator::runtime
