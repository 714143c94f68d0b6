#include "isa/isa.hpp"

#include "engine/warp.hpp"

namespace emulator::isa {

Execute decode(Decoder& decoder) {
  for (const auto family : {decode_move, decode_memory, decode_atomic, decode_control,
                            decode_barrier, decode_barrier_object, decode_copy, decode_warp,
                            decode_texture, decode_matrix, decode_arithmetic}) {
    if (const Execute execute = family(decoder)) return execute;
  }
  return nullptr;
}

void simplify(Code& code) {
  if (!code.source_map) fuse_products(code);  // with -G, a card does not fuse them either
  remove_backoff(code);
}

void give_zero(Warp& warp, const Instruction& instruction, Mask lanes) {
  for (const unsigned lane : EachLane{lanes}) warp.set_value(instruction.out[0], lane, 0);
}

}  // namespace emulator::isa
