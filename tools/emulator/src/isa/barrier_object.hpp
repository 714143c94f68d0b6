// What the asynchronous copies need of barrier objects.
#pragma once

#include "engine/access.hpp"
#include "engine/asynchronous.hpp"
#include "engine/decoder.hpp"

namespace emulator::isa {

// cp.async.mbarrier.arrive.
Execute decode_copy_arrival(Decoder& decoder);

// Counts the bytes of the lane's bulk copy at the object.
void signal_bulk_copy(Warp& warp, const Instruction& instruction, unsigned lane,
                      const Addresses& object, std::uint32_t bytes);

}  // namespace emulator::isa
