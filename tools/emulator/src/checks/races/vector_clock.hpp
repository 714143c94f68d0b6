// What a thread or an operation knows to have happened before it: a map from keys, which stand for
// warps, blocks and streams, to the times up to which their accesses are known.
//
// A grid may have millions of threads, so a clock cannot be an array. It is an immutable radix
// tree, and clocks share the subtrees that they have in common. Copying a clock is free, and
// joining two takes time only for the parts in which they differ.
#pragma once

#include <cstdint>
#include <memory>

#include "engine/lanes.hpp"

namespace emulator::races {

using Time = std::uint32_t;

class VectorClock {
 public:
  using Key = std::uint64_t;

  // A key has either one time or one for each lane. Times only ever go up.
  void advance(Key key, Time time);
  void advance(Key key, const Lanes<Time>& times);
  void join(const VectorClock& other) {
    if (other.root_ && other.root_ != root_) root_ = joined(root_, other.root_);
  }

  // 0 if the key is not there.
  [[nodiscard]] Time time_of(Key key, unsigned lane = 0) const;
  [[nodiscard]] bool empty() const { return !root_; }
  // True for copies of one clock. Clocks that were built apart may differ here yet hold the same.
  bool operator==(const VectorClock&) const = default;

 private:
  struct Node;
  struct Branch;
  struct Leaf;
  using Tree = std::shared_ptr<const Node>;
  static Tree joined(const Tree& a, const Tree& b);

  Tree root_;
};

}  // namespace emulator::races
