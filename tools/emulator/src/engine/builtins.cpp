#include "engine/builtins.hpp"

#include "engine/access.hpp"
#include "engine/device_library.hpp"

namespace emulator {
namespace {

const CallSite& site_of(const Warp& warp, const Instruction& call) {
  return warp.frame->code.calls[call.immediate];
}

std::span<std::byte> lanes_bytes(const BuiltinCall& call, std::size_t local) {
  const Region& region = call.warp.frame->locals[local];
  return {region.data + call.lane * region.lane_stride, region.size};
}

}  // namespace

std::span<std::byte> BuiltinCall::argument_bytes(std::size_t index) const {
  return lanes_bytes(*this, site_of(warp, instruction).arguments.at(index));
}

std::span<std::byte> BuiltinCall::result_bytes() const {
  return lanes_bytes(*this, site_of(warp, instruction).results.at(0));
}

void add_device_library(Program& program) {
  program.builtins.insert({{"vprintf", {device_printf, Ordering::free}},
                           {"__assertfail", {device_assert_failed, Ordering::free, true}},
                           {"malloc", {device_malloc}},
                           {"__nv_aligned_device_malloc", {device_malloc}},
                           {"free", {device_free}}});
}

void call_builtin(Warp& warp, const Instruction& instruction, Mask lanes) {
  const CallSite& site = site_of(warp, instruction);
  ++warp.block.changes;
  warp.block.journal->work += 16 * std::popcount(lanes);  // each call is worth many instructions
  for (const unsigned lane : EachLane{lanes}) {
    const BuiltinCall call{warp, instruction, lane, lanes};
    site.builtin.call(call);
    if (site.results.empty()) continue;
    // Observers must hear that the result has been written.
    const std::vector result(call.result_bytes().begin(), call.result_bytes().end());
    write_memory(warp, instruction, lane, Space::local, warp.frame->locals[site.results[0]].address,
                 result.data(), result.size());
  }
}

}  // namespace emulator
