// Stands in for Thrust's header of this name, where its CPP system gets the memory of a
// device_vector. Plain `new` would look like a host pointer to a kernel.
#pragma once

#include <thrust/mr/memory_resource.h>

#include "emulator/launch.hpp"

THRUST_NAMESPACE_BEGIN
namespace mr {

struct new_delete_resource_base : memory_resource<> {
  void* do_allocate(std::size_t bytes, std::size_t = THRUST_MR_DEFAULT_ALIGNMENT) override {
    return ::emulator::library_allocate(bytes);
  }
  void do_deallocate(void* memory, std::size_t,
                     std::size_t = THRUST_MR_DEFAULT_ALIGNMENT) override {
    ::emulator::library_free(memory);
  }
};

struct new_delete_resource final : new_delete_resource_base {};

}  // namespace mr
THRUST_NAMESPACE_END
