// A guess at what ptxas makes of each PTX instruction. The emulator never looks at machine code:
// these rules were held against the counts of instructions that a card reports for our own kernels.
#pragma once

#include <vector>

#include "engine/code.hpp"
#include "profile/estimate/constants.hpp"

namespace emulator::profile {

struct Lowered {
  Form form = Form::logic;
  float count = 0;  // how many of that form it becomes; 0 if it vanishes into another instruction

  // Accesses to shared memory side by side are joined, if their addresses turn out to be aligned.
  std::uint8_t joined_bytes = 0;   // of all of them
  std::uint8_t joined_offset = 0;  // of this one

  bool follows_store =
      false;  // an access that cannot pass the last store, which may be to the same place
  bool has_uniform_address = false;  // the same in all lanes, as far as the compiler can tell
  bool is_loop_overhead = false;     // of a loop that ptxas unrolls
  std::uint8_t loads_together =
      1;  // how many turns of such a loop have this load in flight at once
  bool ends_unrolled_loop = false;
  bool starts_block = false;  // a basic block, or the part of one after a barrier
  bool starts_phase = false;  // an outermost loop, or the code after one
};

// How many times ptxas unrolls a small loop whose length is known at its start.
constexpr unsigned unroll_factor = 4;

// One for each of the code's instructions.
std::vector<Lowered> lower(const Code& code);

}  // namespace emulator::profile
