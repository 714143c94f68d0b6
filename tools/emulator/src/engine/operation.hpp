#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "report/origin.hpp"
#include "support/attachments.hpp"

namespace emulator {

// The host's operations are strung on chains, in which each comes after the one before. A stream
// makes one such chain.
struct Place {
  std::uint32_t chain = 0;
  std::uint64_t number = 0;  // from 1
  bool operator==(const Place&) const = default;
};

// A set of operations that holds all that came before each of them: a count for each chain.
class Past {
 public:
  [[nodiscard]] bool holds(Place place) const { return count_of(place.chain) >= place.number; }
  [[nodiscard]] bool holds(const Past& other) const {
    for (std::uint32_t chain = 0; chain < other.counts_.size(); ++chain) {
      if (!holds(Place{chain, other.counts_[chain]})) return false;
    }
    return true;
  }
  [[nodiscard]] std::vector<Place> last_places() const {
    std::vector<Place> places(counts_.size());
    for (std::uint32_t chain = 0; chain < counts_.size(); ++chain)
      places[chain] = {chain, counts_[chain]};
    return places;
  }
  void add(Place place) {
    if (counts_.size() <= place.chain) counts_.resize(place.chain + 1);
    counts_[place.chain] = std::max(counts_[place.chain], place.number);
  }
  void add(const Past& other) {
    for (std::uint32_t chain = other.counts_.size(); chain-- > 0;)
      add(Place{chain, other.counts_[chain]});
  }

 private:
  [[nodiscard]] std::uint64_t count_of(std::uint32_t chain) const {
    return chain < counts_.size() ? counts_[chain] : 0;
  }

  std::vector<std::uint64_t> counts_;
};

// A node in the one graph of dependencies that streams, events, CUDA graphs and device-side
// launches all add to. It starts when all its predecessors are complete, and is complete when its
// own work and all its children are.
struct Operation : std::enable_shared_from_this<Operation> {
  enum class Kind : std::uint8_t {
    kernel,
    library,
    copy,
    set,
    prefetch,
    host_function,
    allocate,
    free,
    marker
  };

  std::uint64_t id = 0;  // counts from 1, in the order of enqueuing
  Kind kind = Kind::marker;
  std::string name;    // of the kernel, or of the API call
  std::string stream;  // for reports: "the default stream", "stream 2", "a graph"
  Origin origin;

  // For the host's own operations. What the host had waited for comes before too.
  Place place;
  Past before;

  // For work that a kernel enqueued. A tail launch also comes after all of its parent's own work,
  // and its `predecessors` hold the parent's other children. They last until `root` is complete.
  Operation* root = this;  // the host's operation that it descends from
  Operation* parent = nullptr;
  std::vector<Operation*> predecessors;
  bool is_tail_launch = false;

  bool may_be_repeated = false;  // see repeats.hpp
  bool has_run_blocks = false;   // as a kernel has, unless it was a repeat

  // On the virtual clock, in seconds. An observer may set the first three before the operation
  // ends.
  enum class Engine : std::uint8_t { none, multiprocessors, copies_in, copies_out };
  Engine engine = Engine::none;
  double share_of_engine = 1;
  double duration = 0;
  double starts_at = 0;
  double ends_at = 0;

  Attachments attachments;
};

}  // namespace emulator
