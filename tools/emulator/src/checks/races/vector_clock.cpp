#include "checks/races/vector_clock.hpp"

#include <algorithm>
#include <bit>

namespace emulator::races {

struct VectorClock::Node {
  Key prefix = 0;  // a leaf's key, or the bits above `bit` that all of a branch's keys share
  Key bit = 0;     // chooses between a branch's two sides; 0 in a leaf

  static Key bits_above(Key key, Key bit) { return key & ~(bit | (bit - 1)); }
  [[nodiscard]] const Branch& as_branch() const;
  [[nodiscard]] const Leaf& as_leaf() const;
};

struct VectorClock::Branch : Node {
  Tree low, high;
};

struct VectorClock::Leaf : Node {
  Lanes<Time> times;
};

const VectorClock::Branch& VectorClock::Node::as_branch() const {
  return static_cast<const Branch&>(*this);
}
const VectorClock::Leaf& VectorClock::Node::as_leaf() const {
  return static_cast<const Leaf&>(*this);
}

void VectorClock::advance(Key key, const Lanes<Time>& times) {
  root_ = joined(root_, std::make_shared<Leaf>(Leaf{{key}, times}));
}

void VectorClock::advance(Key key, Time time) {
  Lanes<Time> times;
  times.fill(time);
  if (time_of(key) < time) advance(key, times);
}

Time VectorClock::time_of(Key key, unsigned lane) const {
  const Node* node = root_.get();
  if (node == nullptr) return 0;
  while (node->bit != 0)
    node = ((key & node->bit) != 0 ? node->as_branch().high : node->as_branch().low).get();
  return node->prefix == key ? node->as_leaf().times[lane] : 0;
}

// Where one of the two already holds it all, that one is the result, so that clocks share it.
VectorClock::Tree VectorClock::joined(const Tree& a, const Tree& b) {
  if (!b || a == b) return a;
  if (!a) return b;
  if (a->bit < b->bit) return joined(b, a);
  const bool are_peers = a->bit == b->bit && a->prefix == b->prefix;
  if (are_peers && a->bit == 0) {
    Leaf leaf = a->as_leaf();
    for (unsigned lane = 0; lane < warp_size; ++lane)
      leaf.times[lane] = std::max(leaf.times[lane], b->as_leaf().times[lane]);
    if (leaf.times == b->as_leaf().times) return b;
    return leaf.times == a->as_leaf().times ? a : std::make_shared<Leaf>(leaf);
  }
  if (!are_peers && (a->bit == b->bit || Node::bits_above(b->prefix, a->bit) != a->prefix)) {
    const Key bit = std::bit_floor(a->prefix ^ b->prefix);
    const bool a_is_high = (a->prefix & bit) != 0;
    return std::make_shared<Branch>(
        Branch{{Node::bits_above(a->prefix, bit), bit}, a_is_high ? b : a, a_is_high ? a : b});
  }

  const Branch& whole = a->as_branch();
  const bool b_is_high = (b->prefix & a->bit) != 0;
  Branch branch{*a,
                are_peers   ? joined(whole.low, b->as_branch().low)
                : b_is_high ? whole.low
                            : joined(whole.low, b),
                are_peers   ? joined(whole.high, b->as_branch().high)
                : b_is_high ? joined(whole.high, b)
                            : whole.high};
  if (are_peers && branch.low == b->as_branch().low && branch.high == b->as_branch().high) return b;
  return branch.low == whole.low && branch.high == whole.high
             ? a
             : std::make_shared<Branch>(std::move(branch));
}

}  // namespace emulator::races
