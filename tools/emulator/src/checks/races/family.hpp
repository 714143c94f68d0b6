// One of the host's operations, with all that its kernels launch, and the order among those.
#pragma once

#include <atomic>
#include <cstdint>
#include <list>
#include <memory>
#include <string>
#include <vector>

#include "checks/races/stamp.hpp"
#include "engine/launch.hpp"
#include "engine/operation.hpp"

namespace emulator::races {

class Family;

// How reports name an operation, which they may do after it has gone.
struct Label {
  explicit Label(const Operation& operation)
      : id(operation.id),
        name(operation.name),
        stream(operation.stream),
        origin(operation.origin),
        is_kernel(operation.kind == Operation::Kind::kernel),
        is_child(operation.parent != nullptr) {}

  std::uint64_t id;
  std::string name, stream;
  Origin origin;
  bool is_kernel, is_child;
};

// A VectorClock can say how far each of the host's chains has got, under the chain's number.
VectorClock as_clock(const Past& past);
inline bool knows(const VectorClock& clock, Place place) {
  return clock.time_of(place.chain) >= place.number;
}

struct Member {
  Member(Family& family, const Operation& operation, const Member* parent)
      : family(family), label(operation), parent(parent) {}

  [[nodiscard]] bool has_thread(std::uint32_t thread) const {
    return thread - first_thread < thread_count;
  }
  [[nodiscard]] std::uint32_t block_rank_of(std::uint32_t thread) const {
    return (thread - first_thread) / block_stride;
  }
  [[nodiscard]] unsigned thread_rank_of(std::uint32_t thread) const {
    return (thread - first_thread) % block_stride;
  }

  // Whether the clock knows that this access, by one of its threads, has happened.
  [[nodiscard]] bool is_known(const VectorClock& clock, const Stamp& stamp) const;
  // Whether the other was complete, with all its children, when this one started.
  [[nodiscard]] bool comes_after(const Member& earlier) const;

  // The keys of a VectorClock.
  [[nodiscard]] VectorClock::Key warp_key(std::uint32_t thread) const {
    return key(0, thread / warp_size);
  }
  [[nodiscard]] VectorClock::Key block_key(std::uint32_t thread) const {
    return key(1, (thread - thread_rank_of(thread)) / warp_size);
  }
  [[nodiscard]] VectorClock::Key chain_key() const { return key(2, chain); }
  [[nodiscard]] VectorClock::Key own_work_key() const { return key(3, first_thread / warp_size); }

  Family& family;
  const Label label;
  const Member* const parent;
  VectorClock before;  // what had happened when it started

  // Members that follow one another form a chain, such as a stream. A clock then needs only one
  // entry for each chain: how many of its members are complete.
  std::uint32_t chain = 0;
  Time place_in_chain = 0;  // from 1; 0 until it starts
  bool ends_chain = true;

  Dim3 grid, block;
  std::uint32_t first_thread = 0;
  std::uint64_t thread_count = warp_size;
  std::uint32_t block_stride = warp_size;  // a block's threads, in whole warps

 private:
  [[nodiscard]] VectorClock::Key key(unsigned sort, std::uint32_t number) const;
  [[nodiscard]] bool is_complete_by(const VectorClock& clock) const;

  // The last member to ask whether this one was complete when it started, and the answer.
  mutable std::atomic<std::uintptr_t> last_answer_ = 0;
};

class Family {
 public:
  explicit Family(const Operation& root)
      : serial(root.id), place(root.place), before(root.before) {}

  Member& add(const Operation& operation, const Member* parent) {
    return members_.emplace_back(*this, operation, parent);
  }
  void start(Member& member, const Operation& operation);
  void give_threads(Member& member, const Launch* launch);
  [[nodiscard]] const Member& member_with(std::uint32_t thread) const;

  const std::uint64_t serial;
  const Place place;
  const Past before;
  bool releases = false;  // some member has a fence or a release, or launches work

 private:
  std::list<Member> members_;
  std::vector<const Member*> by_thread_;
  std::uint32_t next_thread_ = 0;
  std::uint32_t chains_ = 0;
};

// On an operation, from when it is enqueued.
struct Membership {
  std::shared_ptr<Family> family;
  Member* member = nullptr;
};

inline Member& member_of(const Operation& operation) {
  return *operation.attachments.find<Membership>()->member;
}

}  // namespace emulator::races
