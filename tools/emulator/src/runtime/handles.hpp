// Streams, events, graphs and the like. A handle is the object's address. A destroyed object is
// kept for a long while, so that its handle can be told from a good one.
#pragma once

#include <deque>
#include <memory>
#include <typeinfo>
#include <unordered_map>

#include "runtime/api.hpp"

namespace emulator::runtime {

class Handles {
 public:
  template <class Object>
  Object& make() {
    const auto object = std::make_shared<Object>();
    live_[object.get()] = {&typeid(Object), object};
    return *object;
  }
  void destroy(const void* handle);
  void destroy_all();  // as cudaDeviceReset does
  [[nodiscard]] bool is_live(const void* handle) const { return live_.contains(handle); }

  // Fails the call unless the handle is that of a live object of this type.
  void check(const void* handle, const std::type_info& type, const char* noun,
             cudaError_t error) const;

  // For what must keep an object for as long as it likes.
  template <class Object>
  std::shared_ptr<Object> share(Object& object) const {
    return std::static_pointer_cast<Object>(live_.at(&object).object);
  }

 private:
  struct Entry {
    const std::type_info* type;
    std::shared_ptr<void> object;
  };
  std::unordered_map<const void*, Entry> live_;
  std::unordered_map<const void*, Entry> lost_in_reset_;
  std::deque<std::shared_ptr<void>> destroyed_;
};

inline Handles& handles() { return state<Handles>(); }

template <class Object>
Object& object_of(const Object* handle, const char* noun,
                  cudaError_t error = cudaErrorInvalidResourceHandle) {
  handles().check(handle, typeid(Object), noun, error);
  return *const_cast<Object*>(handle);
}

}  // namespace emulator::runtime
