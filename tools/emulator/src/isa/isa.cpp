#include "isa/isa.hpp"

namespace emulator::isa {

Execute decode(Decoder& decoder) {
  for (const auto family :
       {decode_move, decode_memory, decode_atomic, decode_control, decode_barrier, decode_warp,
        decode_texture, decode_matrix, decode_arithmetic}) {
    if (const Execute execute = family(decoder)) return execute;
  }
  return nullptr;
}

}  // namespace emulator::isa
