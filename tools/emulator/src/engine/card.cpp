#include "engine/card.hpp"

#include <algorithm>
#include <array>

#include "engine/lanes.hpp"
#include "support/bits.hpp"

namespace emulator {
namespace {

constexpr unsigned kib = 1 << 10;
constexpr unsigned mib = 1 << 20;
constexpr std::uint64_t gib = 1 << 30;

// In the order of Card's members. nvcc-emu knows each one's architecture too.
// clang-format off
constexpr auto cards = std::to_array<Card>({
  // key      name                       sm  SMs  threads blocks shared     L1         L2        persisting   memory    clock      memory clock bus  copy f32/f64
  {"h100",    "NVIDIA H100 80GB HBM3",   90, 132, 2048,   32,    228 * kib, 256 * kib, 50 * mib, 32000 * kib, 80 * gib,  1'980'000, 2'619'000,  5120, 3,  2},
  {"h200",    "NVIDIA H200",             90, 132, 2048,   32,    228 * kib, 256 * kib, 60 * mib, 38400 * kib, 140 * gib, 1'980'000, 3'201'000,  6016, 3,  2},
  {"a100",    "NVIDIA A100-SXM4-40GB",   80, 108, 2048,   32,    164 * kib, 192 * kib, 40 * mib, 25600 * kib, 40 * gib,  1'410'000, 1'215'000,  5120, 3,  2},
  {"rtx4090", "NVIDIA GeForce RTX 4090", 89, 128, 1536,   24,    100 * kib, 128 * kib, 72 * mib, 50688 * kib, 24 * gib,  2'520'000, 10'501'000, 384,  2,  64},
  {"t4",      "Tesla T4",                75, 40,  1024,   16,    64 * kib,  96 * kib,  4 * mib,  0,           15 * gib,  1'590'000, 5'001'000,  256,  3,  32},
});
// clang-format on

// Each quarter of a multiprocessor has registers of its own, and hands them to warps in 256s.
unsigned warps_with(unsigned registers) {
  constexpr unsigned quarters = 4;
  const unsigned per_warp = round_up(std::max(registers, 1U) * warp_size, 256);
  return registers_per_multiprocessor / quarters / per_warp * quarters;
}

}  // namespace

unsigned max_threads_with(unsigned registers) {
  return std::min(warps_with(registers) * warp_size, max_threads_per_block);
}

Occupancy Card::occupancy(const BlockNeeds& block) const {
  using enum Occupancy::Limit;
  if (block.threads == 0 || block.threads > max_threads_per_block) return {0, threads};
  const unsigned warps = (block.threads + warp_size - 1) / warp_size;
  const std::uint64_t shared =
      round_up(std::max<std::uint64_t>(block.shared_bytes + reserved_shared_bytes(), 1),
               shared_allocation_unit());
  return std::ranges::min(
      {Occupancy{threads_per_multiprocessor / warp_size / warps, threads},
       Occupancy{blocks_per_multiprocessor, blocks},
       Occupancy{warps_with(block.registers) / warps, registers},
       Occupancy{static_cast<unsigned>(shared_bytes_per_multiprocessor / shared), shared_memory}},
      {}, &Occupancy::blocks);
}

std::span<const Card> all_cards() { return cards; }

}  // namespace emulator
