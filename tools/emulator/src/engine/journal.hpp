#pragma once

#include <exception>
#include <set>
#include <string>
#include <vector>

#include "engine/store_buffer.hpp"
#include "engine/update_buffer.hpp"
#include "report/diagnostic.hpp"

namespace emulator {

// All that some blocks have done in their turns that reaches beyond them. Only one of the host's
// threads writes to a journal, and journals are merged in the order of their blocks, so nothing
// depends on which thread was quicker.
class alignas(64) Journal {
 public:
  explicit Journal(bool is_buffered) : is_buffered(is_buffered) {}

  // How much it holds that must wait for the end of the round.
  [[nodiscard]] std::size_t bytes() const {
    return stores.bytes() + updates.bytes() + observers_bytes;
  }

  // True only once for each problem and instruction. It saves wording a report again and again.
  bool is_first(Problem problem, const Instruction& instruction) {
    return seen_.emplace(problem, instruction.id).second;
  }

  const bool is_buffered;  // if not, its block runs in order, straight on memory
  StoreBuffer stores;
  UpdateBuffer updates;
  std::size_t observers_bytes = 0;  // what they keep in it, and the printed text

  std::uint64_t work = 0;  // instructions, once for each warp
  std::uint64_t blocks_ended = 0;
  std::string printed;
  std::string failed_assertions;
  std::vector<Diagnostic> diagnostics;
  std::exception_ptr failure;  // a GridFailure, or something that ends the program

  Attachments attachments;

 private:
  std::set<std::pair<Problem, std::uint32_t>> seen_;
};

}  // namespace emulator
