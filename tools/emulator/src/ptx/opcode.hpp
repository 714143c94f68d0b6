// The names of PTX's instructions, without their modifiers.
#pragma once

#include <cstdint>
#include <string_view>

namespace emulator::ptx {

// An underscore follows the names that C++ reserves. Once an instruction has been decoded,
// `barrier` is any barrier of a block, and `bar` is bar.warp.sync.
// clang-format off
#define EMULATOR_OPCODES(X)                                                                       \
  X(abs) X(activemask) X(add) X(addc) X(and_) X(applypriority) X(atom) X(bar) X(barrier) X(bfe)   \
  X(bfi) X(bfind) X(bmsk) X(bra) X(brev) X(brkpt) X(brx) X(call) X(clz) X(cnot) X(copysign)       \
  X(cos) X(cp) X(createpolicy) X(cvt) X(cvta) X(discard) X(div) X(dp2a) X(dp4a) X(elect) X(ex2)   \
  X(exit) X(fence) X(fma) X(fns) X(griddepcontrol) X(isspacep) X(ld) X(ldmatrix) X(ldu) X(lg2)    \
  X(lop3) X(mad) X(mad24) X(madc) X(match) X(max) X(mbarrier) X(membar) X(min) X(mma) X(mov)      \
  X(movmatrix) X(mul) X(mul24) X(nanosleep) X(neg) X(not_) X(or_) X(popc) X(prefetch)             \
  X(prefetchu) X(prmt) X(rcp) X(red) X(redux) X(rem) X(ret) X(rsqrt) X(sad) X(selp) X(set)        \
  X(setp) X(shf) X(shfl) X(shl) X(shr) X(sin) X(slct) X(sqrt) X(st) X(stmatrix) X(sub) X(subc)    \
  X(suld) X(suq) X(sured) X(sust) X(szext) X(tanh) X(testp) X(tex) X(tld4) X(trap) X(txq) X(vote) \
  X(wmma) X(xor_)
// clang-format on

enum class Opcode : std::uint8_t {
#define EMULATOR_ENUMERATOR(name) name,
  EMULATOR_OPCODES(EMULATOR_ENUMERATOR)
#undef EMULATOR_ENUMERATOR
      other  // the video instructions, and those that the emulator lacks
};

Opcode opcode_named(std::string_view name);

}  // namespace emulator::ptx
