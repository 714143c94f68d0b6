// A timing loop launches one kernel again and again, on the same data. A launch that repeats an
// earlier one, and finds the same bytes in all the memory that that one touched, has the same
// effects. So they are put in place, and no block runs.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "engine/launch.hpp"
#include "engine/observer.hpp"

namespace emulator {

class Machine;

class Repeats {
  struct History;

 public:
  explicit Repeats(Machine& machine) : machine_(machine) {}

  // True if it has given the launch the effects of an earlier one.
  bool replay(const Launch& launch, Operation& operation);

  // The host may have written to managed or pinned memory, or may do so from now on.
  void distrust_host_memory() { ++epoch_; }

  // The contents of an allocation, and what the observers know of them.
  struct Fingerprint {
    std::array<std::uint64_t, 2> hash;
    std::uint64_t shadow_version;
    bool operator==(const Fingerprint&) const = default;
  };

  // Learns from a launch that runs.
  class Recording {
   public:
    Recording(Repeats& repeats, const Launch& launch, Operation& operation);

    template <class Run>
    auto while_watching(Run run) {
      const Watching watching(*this);
      return run();
    }
    void give_up() { is_abandoned_ = true; }
    void finish(std::uint64_t work);

   private:
    // Notes which allocations the blocks touch.
    struct Watching : Observer {
      explicit Watching(Recording& recording);
      ~Watching() override;
      void on_access(const Access& access) override;
      [[nodiscard]] bool hears_accesses_in(Space space) const override {
        return space == Space::global || space == Space::constant;
      }
      void on_merge(Grid& grid, Journal& journal) override;
      Recording& recording;
    };

    Repeats& repeats_;
    const Launch& launch_;
    Operation& operation_;
    std::shared_ptr<History> history_;  // null unless this launch is worth learning from
    std::optional<std::vector<Fingerprint>> before_;
    bool touched_more_ = false;
    bool is_abandoned_ = false;
  };

 private:
  struct Outcome {
    std::vector<Fingerprint> before, after;  // for each of History::touched
    // What it left in those that it changed. This is kept only once `before` has come round again.
    std::optional<std::map<std::size_t, std::vector<std::byte>>> written;
    std::shared_ptr<const Operation> operation;
  };
  struct History {
    std::uint64_t work = 0;
    std::uint64_t runs = 0;   // since one was last replayed
    std::uint64_t epoch = 0;  // of its last launch
    std::vector<AllocationPointer> touched;
    std::vector<Outcome> outcomes;
  };

  std::shared_ptr<History> promising_history(const Launch& launch);
  std::vector<Fingerprint> fingerprints(History& history);
  void remember(History& history, Outcome outcome);

  Machine& machine_;
  std::map<Launch, std::shared_ptr<History>> histories_;
  std::uint64_t epoch_ = 1;
  std::uint64_t kept_bytes_ = 0;
};

}  // namespace emulator
