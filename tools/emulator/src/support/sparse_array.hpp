#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <memory>
#include <tuple>
#include <vector>

namespace emulator {

// An array whose elements are made when they are first asked for, so that a few elements of a very
// long one cost little. Several threads may ask at once.
template <class T>
class SparseArray {
 public:
  explicit SparseArray(std::uint64_t size)
      : group_size_(std::min(size, max_group_size)),
        groups_((size + max_group_size - 1) / max_group_size) {}
  SparseArray(const SparseArray&) = delete;
  SparseArray& operator=(const SparseArray&) = delete;
  ~SparseArray() {
    for_each([](std::uint64_t, T& element) { delete &element; });
    for (Slot* group : groups_) delete[] group;
  }

  [[nodiscard]] T* find(std::uint64_t index) const {
    const Slot* group = groups_[index / max_group_size].load(std::memory_order_acquire);
    return group ? group[index % max_group_size].load(std::memory_order_acquire) : nullptr;
  }

  // Makes the element from `arguments` if it is not there yet.
  template <class... Arguments>
  T& get(std::uint64_t index, Arguments... arguments) {
    T* element = find(index);
    return element != nullptr ? *element : make(index, arguments...);
  }

  // Calls visit(index, element) for those that have been made, in order.
  template <class Visit>
  void for_each(Visit visit) const {
    for (std::uint64_t group = 0; group < groups_.size(); ++group) {
      const Slot* slots = groups_[group];
      for (std::uint64_t i = 0; slots != nullptr && i < group_size_; ++i) {
        if (T* element = slots[i]) visit(group * max_group_size + i, *element);
      }
    }
  }

 private:
  using Slot = std::atomic<T*>;
  static constexpr std::uint64_t max_group_size = 512;

  template <class... Arguments>
  [[gnu::noinline]] T& make(std::uint64_t index, Arguments... arguments) {
    std::atomic<Slot*>& group = groups_[index / max_group_size];
    if (group == nullptr) install(group, std::make_unique<Slot[]>(group_size_));
    Slot& slot = group.load()[index % max_group_size];
    install(slot, std::make_unique<T>(arguments...));
    return *slot;
  }

  // Another thread may have been quicker.
  template <class Pointer, class Owner>
  static void install(std::atomic<Pointer>& place, Owner made) {
    Pointer none = nullptr;
    if (place.compare_exchange_strong(none, made.get())) std::ignore = made.release();
  }

  std::uint64_t group_size_;
  std::vector<std::atomic<Slot*>> groups_;
};

}  // namespace emulator
