#include "checks/races/advice.hpp"

#include <optional>

#include "checks/data_flow.hpp"
#include "checks/early_ends.hpp"
#include "engine/machine.hpp"
#include "support/text.hpp"

namespace emulator::races {
namespace {

class Adviser {
 public:
  Adviser(const Race& race, const Member& member, const Grid& grid)
      : race_(race),
        member_(member),
        grid_(grid),
        earlier_(grid.machine.program.instruction(race.earlier.what.instruction())),
        later_(grid.machine.program.instruction(race.later.what.instruction())) {}

  [[nodiscard]] Advice advise() const {
    if (race_.relation != Relation::unordered) return on_missing_second_fence();
    if (both_have(What::strong) && either_has(What::block_scope)) {
      return {
          "an atomic with block scope is atomic only among the threads of one block. Use device "
          "scope, such as atomicAdd in place of atomicAdd_block"};
    }
    for (const auto advice :
         {&Adviser::on_barrier_object, &Adviser::on_forgotten_index, &Adviser::on_copy,
          &Adviser::on_collision, &Adviser::on_missing_first_fence, &Adviser::on_atomics,
          &Adviser::on_ended_threads}) {
      if (const std::optional<Advice> given = (this->*advice)()) return *given;
    }
    return in_one_block() ? on_missing_barrier() : on_blocks();
  }

 private:
  [[nodiscard]] bool in_one_block() const { return race_.span <= Race::Span::block; }
  [[nodiscard]] bool both_have(std::uint32_t traits) const {
    return race_.earlier.what.has(traits) && race_.later.what.has(traits);
  }
  [[nodiscard]] bool either_has(std::uint32_t traits) const {
    return race_.earlier.what.has(traits) || race_.later.what.has(traits);
  }
  [[nodiscard]] const char* barrier() const {
    return member_.block_stride == warp_size ? "__syncwarp()" : "__syncthreads()";
  }
  [[nodiscard]] const char* fence() const {
    return in_one_block() ? "__threadfence_block()" : "__threadfence()";
  }
  [[nodiscard]] bool updates_in_place() const {
    return earlier_.line == later_.line && !both_have(What::writes);
  }

  [[nodiscard]] Ingredients ingredients_of_address(const Instruction& access) const {
    if (!access.memory.has_address()) return {.opaque = {&access}};
    return ingredients_of(grid_.machine.program.code_of(access.id), access.in[0]);
  }

  [[nodiscard]] Advice on_missing_second_fence() const {
    Advice advice{
        race_.is_under_lock
            ? fmt::format("call {} straight after taking the lock, as well as before releasing it",
                          fence())
            : fmt::format("the reader needs a fence too, or it may get an old value from its "
                          "cache. Call {} after "
                          "the flag or counter has been read, and before the data is. With "
                          "cuda::atomic, load with acquire",
                          fence()),
        {{race_.flag_line,
          race_.is_under_lock
              ? "no fence that covers both threads follows the taking of the lock here"
              : "no fence that covers both threads follows what was read here"}}};
    if (race_.narrow_fence && !in_one_block())
      advice.notes.push_back({race_.narrow_fence, "this orders accesses only within one block"});
    return advice;
  }

  // Two threads that differ only in an index which the whole kernel never reads do the same work.
  [[nodiscard]] std::optional<Advice> on_forgotten_index() const {
    const Ingredients address =
        ingredients_of_address(race_.later.what.has(What::writes) ? later_ : earlier_);
    if (!address.has_index()) return {};
    Ingredients read;
    for (const Code* code : grid_.reach.codes) {
      for (const Instruction& instruction : code->instructions) read.add(instruction);
    }
    const bool is_plain_store =
        both_have(What::writes) && &earlier_ == &later_ && address.opaque.empty();
    for (unsigned axis = 0; axis < 3; ++axis) {
      const auto differs = [&](Dim3 shape, auto rank_of) {
        return shape.index_of((member_.*rank_of)(race_.earlier.thread))[axis] !=
               shape.index_of((member_.*rank_of)(race_.later.thread))[axis];
      };
      const auto lacks = [&](std::uint8_t axes) { return (axes >> axis & 1) == 0; };
      const char name = "xyz"[axis];
      if (differs(member_.grid, &Member::block_rank_of) &&
          (lacks(read.block_axes) || (is_plain_store && lacks(address.block_axes)))) {
        return Advice{fmt::format(
            "the index does not depend on blockIdx.{0}, so every block works on the same elements. "
            "Give each its own, "
            "as in blockIdx.{0} * blockDim.{0} + threadIdx.{0}{1}",
            name,
            lacks(read.block_axes)
                ? ""
                : ". If the blocks are meant to combine their values there, use an atomic")};
      }
      if (differs(member_.block, &Member::thread_rank_of) && lacks(read.thread_axes)) {
        return Advice{
            fmt::format("the kernel never reads threadIdx.{0}, so threads that differ only in that "
                        "work on the same elements. "
                        "Use it in the index, or launch blocks whose size in {0} is 1",
                        name)};
      }
    }
    return {};
  }

  [[nodiscard]] std::optional<Advice> on_barrier_object() const {
    const auto is_barrier = [](const Instruction& access) {
      return access.memory.route == MemoryEffect::Route::barrier;
    };
    if (!is_barrier(earlier_) && !is_barrier(later_)) return {};
    if (!is_barrier(earlier_) || !is_barrier(later_))
      return Advice{"a barrier is kept in these bytes. Give the other data memory of its own"};
    return Advice{fmt::format(
        "let one thread initialize the barrier, and call {} before any other uses it", barrier())};
  }

  // The order in which the two happened to run does not say which was meant to come first.
  [[nodiscard]] std::optional<Advice> on_copy() const {
    const auto is_copy = [](const Instruction& access) {
      return access.memory.route == MemoryEffect::Route::copy;
    };
    if (!in_one_block() || is_copy(earlier_) == is_copy(later_)) return {};
    if (!(is_copy(later_) ? race_.later : race_.earlier).what.has(What::writes)) {
      return Advice{
          fmt::format("put {0} between the write and the asynchronous copy that reads it. "
                      "To write there again, wait for the copy, and then call {0}",
                      barrier())};
    }
    const bool has_barrier_object = (is_copy(later_) ? later_ : earlier_).memory.completion ==
                                    MemoryEffect::Completion::barrier;
    return Advice{fmt::format(
        "an asynchronous copy may write at any time until it is waited for. To fill a buffer "
        "again, first wait until every thread has finished with it, as with {0}{2}. To use what "
        "the "
        "copy brings, {1}",
        barrier(),
        has_barrier_object ? "wait at its barrier"
                           : fmt::format("wait for the copy and then call {}", barrier()),
        grid_.reach.has_barrier_objects ? " or at a second barrier" : "")};
  }

  [[nodiscard]] std::optional<Advice> on_collision() const {
    const bool collides =
        race_.lanes_collide && race_.span == Race::Span::warp && !race_.earlier.what.is_atomic();
    if (!collides && !both_have(What::writes | What::is_volatile)) return {};
    return Advice{fmt::format(
        "several threads write to one place{}. Combine their values with an atomic such as "
        "atomicAdd, or let one thread write, or give each thread its own element",
        either_has(What::is_volatile) ? ", and volatile does not order them" : "")};
  }

  [[nodiscard]] std::optional<Advice> on_missing_first_fence() const {
    if (!race_.flag_line) return {};
    if (!in_one_block() && race_.narrow_fence) {
      return Advice{
          "use __threadfence(), or a release with device scope, to publish data to other blocks",
          {{race_.narrow_fence, "this orders accesses only within one block"}}};
    }
    if (race_.flag_line == later_.line || race_.flag_line == earlier_.line) return {};
    return Advice{
        fmt::format("a flag, counter or lock orders other accesses only with a fence. Call {} "
                    "between the first access "
                    "and the write to the flag, after __syncthreads() if another thread sets the "
                    "flag. With "
                    "cuda::atomic, use release and acquire",
                    fence()),
        {{race_.flag_line, "no fence connects the two accesses through what was read here"}}};
  }

  [[nodiscard]] std::optional<Advice> on_atomics() const {
    if (!either_has(What::reads | What::writes)) return {};
    return Advice{
        fmt::format("an atomic is safe only against other atomics. Make both accesses atomic, {}",
                    in_one_block() ? fmt::format("or put {} between them", barrier())
                                   : "or move the plain one to another kernel or a cudaMemset")};
  }

  [[nodiscard]] std::optional<Advice> on_ended_threads() const {
    const Note* ended =
        in_one_block() ? early_end_in(grid_, member_.block_rank_of(race_.later.thread)) : nullptr;
    if (ended == nullptr) return {};
    return Advice{
        fmt::format("{} If they do, put {} between the two accesses", early_end_fix, barrier()),
        {*ended}};
  }

  [[nodiscard]] Advice on_blocks() const {
    const Ingredients address =
        ingredients_of_address(race_.later.what.has(What::writes) ? later_ : earlier_);
    const bool has_own_element =
        address.block_axes != 0 && address.opaque.empty() && !both_have(What::writes);
    return {fmt::format(
        "blocks run in any order, and __syncthreads() holds only one of them. {}",
        has_own_element
            ? "Read from one array and write to another, or split the work into two kernels"
            : "Use an atomic such as atomicAdd, or write to a separate array, or split the work "
              "into two kernels")};
  }

  [[nodiscard]] Advice on_missing_barrier() const {
    if (grid_.reach.has_barrier_objects) {
      return {
          fmt::format("one access must come before its thread arrives at a barrier, and the other "
                      "after a wait for that phase. Where all threads can reach it, {} does both",
                      barrier())};
    }
    std::string fix = fmt::format("{} {} between the two accesses",
                                  either_has(What::is_volatile)
                                      ? "volatile does not make threads wait for each other. Put"
                                      : "put",
                                  barrier());
    if (race_.span == Race::Span::warp && member_.block_stride > warp_size)
      fix += ", or __syncwarp() if only one warp uses the data";
    if (updates_in_place())
      fix +=
          ". If the line updates data in place, read into a variable, synchronize, and then write";
    return {fix};
  }

  const Race& race_;
  const Member& member_;
  const Grid& grid_;
  const Instruction& earlier_;
  const Instruction& later_;
};

}  // namespace

Advice advise_on_threads(const Race& race, const Member& member, const Grid& grid) {
  return Adviser(race, member, grid).advise();
}

}  // namespace emulator::races
