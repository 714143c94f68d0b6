// The instruction set. Each family decodes the statements that are its own, and returns null,
// having taken nothing from the decoder, for the rest.
#pragma once

#include "engine/code.hpp"
#include "engine/decoder.hpp"

namespace emulator::isa {

// For the engine.
Execute decode(Decoder& decoder);
void simplify(Code& code);

// The passes of simplify().
void fuse_products(Code& code);
void remove_backoff(Code& code);

// For hints, and for what the engine carries out itself.
inline void do_nothing(Warp&, const Instruction&, Mask) {}
void give_zero(Warp& warp, const Instruction& instruction, Mask lanes);

Execute decode_move(Decoder& decoder);            // mov, cvta, isspacep
Execute decode_memory(Decoder& decoder);          // ld, st, fences, hints to the caches
Execute decode_atomic(Decoder& decoder);          // atom, red
Execute decode_control(Decoder& decoder);         // bra, call, ret, exit, trap
Execute decode_barrier(Decoder& decoder);         // bar, barrier
Execute decode_barrier_object(Decoder& decoder);  // mbarrier
Execute decode_copy(Decoder& decoder);            // cp
Execute decode_proxy_fence(Decoder& decoder);     // for decode_memory()
Execute decode_warp(Decoder& decoder);            // shfl, vote, match, redux, elect, bar.warp.sync
Execute decode_arithmetic(Decoder& decoder);      // all that is computed lane by lane in registers
Execute decode_texture(Decoder& decoder);         // tex, tld4, txq, suld, sust, sured, suq
Execute decode_matrix(Decoder& decoder);          // wmma, mma, ldmatrix, stmatrix, movmatrix

}  // namespace emulator::isa
