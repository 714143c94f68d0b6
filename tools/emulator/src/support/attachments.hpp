#pragma once

#include <cstddef>
#include <memory>
#include <vector>

namespace emulator {

// Lets an observer keep data of its own on one of the engine's objects, such as shadow memory on a
// region, without the engine knowing its type. There is at most one attachment of each type.
class Attachments {
 public:
  template <class T>
  [[nodiscard]] T* find() const {
    return slot<T> < slots_.size() ? static_cast<T*>(slots_[slot<T>].get()) : nullptr;
  }

  // Makes the attachment from `arguments` if it is not there yet.
  template <class T, class... Arguments>
  [[gnu::always_inline]] T& get(Arguments&&... arguments) const {
    if (T* held = find<T>()) [[likely]] {
      return *held;
    }
    return make<T>(std::forward<Arguments>(arguments)...);
  }

  template <class T>
  void erase() const {
    if (slot<T> < slots_.size()) slots_[slot<T>].reset();
  }

  void clear() const { slots_.clear(); }

 private:
  template <class T, class... Arguments>
  [[gnu::noinline]] T& make(Arguments&&... arguments) const {
    const auto made = std::make_shared<T>(std::forward<Arguments>(arguments)...);
    if (slots_.size() <= slot<T>) slots_.resize(slot<T> + 1);
    slots_[slot<T>] = made;
    return *made;
  }

  static inline std::size_t types_seen = 0;
  template <class T>
  static inline const std::size_t slot = types_seen++;

  mutable std::vector<std::shared_ptr<void>> slots_;
};

}  // namespace emulator
