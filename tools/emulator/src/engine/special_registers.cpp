#include "engine/special_registers.hpp"

#include <algorithm>
#include <array>

#include "engine/grid.hpp"
#include "engine/machine.hpp"

namespace emulator {
namespace {

using std::uint64_t;

// A loop that waits for the clock should end soon, so each reading moves it on by a part of what
// has passed.
uint64_t read_clock(const Warp& warp) {
  uint64_t& cycles = warp.block.cycles;
  cycles += std::max<uint64_t>(1024, cycles / 64);
  return warp.block.grid.first_cycle + cycles;
}

const Card& card(const Warp& warp) { return warp.block.grid.machine.card; }

uint64_t read_nanoseconds(const Warp& warp) {
  return static_cast<uint64_t>(static_cast<double>(read_clock(warp)) * 1e6 / card(warp).clock_khz);
}

const Launch& launch(const Warp& warp) { return warp.block.grid.launch; }

uint64_t workspace(const Warp& warp) {
  const Allocation* memory = warp.block.grid.workspace;
  return memory != nullptr ? memory->address : 0;
}

const SharedVariable& reserved_memory(const Warp& warp) {
  return *warp.block.grid.machine.program.shared_variables.in_slot(SharedVariable::reserved_slot);
}

template <uint64_t value>
uint64_t always(const Warp&) {
  return value;
}

template <class Value>
void write_each_lane(Warp& warp, const Operand& target, Mask lanes, Value value) {
  if (target.width == 0) return warp.set_predicate(target, lanes_where(value), lanes);
  const auto write_as = [&]<class T>(T) {
    Lanes<T> values;
    for (unsigned lane = 0; lane < warp_size; ++lane) values[lane] = value(lane);
    warp.write(target, values.data(), lanes);
  };
  target.width == 8 ? write_as(uint64_t{}) : write_as(std::uint32_t{});
}

// For registers that are the same in all the lanes of a warp.
struct Uniform {
  std::string_view name;
  Dependence dependence;
  std::uint8_t axis;
  uint64_t (*value)(const Warp&);
};

// clang-format off
constexpr auto uniform_registers = std::to_array<Uniform>({
    {"%ntid.x", Dependence::launch, 0, [](const Warp& w) -> uint64_t { return launch(w).block.x; }},
    {"%ntid.y", Dependence::launch, 1, [](const Warp& w) -> uint64_t { return launch(w).block.y; }},
    {"%ntid.z", Dependence::launch, 2, [](const Warp& w) -> uint64_t { return launch(w).block.z; }},
    {"%ctaid.x", Dependence::block, 0, [](const Warp& w) -> uint64_t { return w.block.index.x; }},
    {"%ctaid.y", Dependence::block, 1, [](const Warp& w) -> uint64_t { return w.block.index.y; }},
    {"%ctaid.z", Dependence::block, 2, [](const Warp& w) -> uint64_t { return w.block.index.z; }},
    {"%nctaid.x", Dependence::launch, 0, [](const Warp& w) -> uint64_t { return launch(w).grid.x; }},
    {"%nctaid.y", Dependence::launch, 1, [](const Warp& w) -> uint64_t { return launch(w).grid.y; }},
    {"%nctaid.z", Dependence::launch, 2, [](const Warp& w) -> uint64_t { return launch(w).grid.z; }},
    {"%warpid", Dependence::thread, 3, [](const Warp& w) -> uint64_t { return w.index; }},
    {"%nwarpid", Dependence::launch, 3, [](const Warp& w) -> uint64_t { return card(w).threads_per_multiprocessor / warp_size; }},
    {"%smid", Dependence::block, 3, [](const Warp& w) -> uint64_t { return w.block.rank % card(w).multiprocessors; }},
    {"%nsmid", Dependence::launch, 3, [](const Warp& w) -> uint64_t { return card(w).multiprocessors; }},
    {"%gridid", Dependence::time, 3, [](const Warp& w) -> uint64_t { return w.block.grid.operation.id; }},
    {"%dynamic_smem_size", Dependence::launch, 3, [](const Warp& w) -> uint64_t { return launch(w).dynamic_shared_bytes; }},
    {"%total_smem_size", Dependence::launch, 3, [](const Warp& w) -> uint64_t { return w.block.grid.block_needs.shared_bytes; }},
    {"%clock", Dependence::time, 3, [](const Warp& w) { return read_clock(w); }},
    {"%clock64", Dependence::time, 3, [](const Warp& w) { return read_clock(w); }},
    {"%clock_hi", Dependence::time, 3, [](const Warp& w) { return read_clock(w) >> 32; }},
    {"%globaltimer", Dependence::time, 3, [](const Warp& w) { return read_nanoseconds(w); }},
    {"%globaltimer_lo", Dependence::time, 3, [](const Warp& w) { return read_nanoseconds(w); }},
    {"%globaltimer_hi", Dependence::time, 3, [](const Warp& w) { return read_nanoseconds(w) >> 32; }},
    {"%reserved_smem_offset_1", Dependence::launch, 3, [](const Warp& w) -> uint64_t { return reserved_memory(w).address(); }},
    {"%aggr_smem_size", Dependence::launch, 3, [](const Warp& w) -> uint64_t { return w.block.grid.block_needs.shared_bytes + card(w).reserved_shared_bytes(); }},
    {"%current_graph_exec", Dependence::launch, 3, always<0>},  // only a graph that a kernel may launch has one
    {"%cluster_ctarank", Dependence::launch, 3, always<0>},
    {"%cluster_nctarank", Dependence::launch, 3, always<1>},
    // Cooperative groups' headers find the grid-wide barrier through these two.
    {"%envreg1", Dependence::time, 3, [](const Warp& w) { return workspace(w) >> 32; }},
    {"%envreg2", Dependence::time, 3, [](const Warp& w) { return workspace(w); }},
});
// clang-format on

void read_uniform(Warp& warp, const Instruction& instruction, Mask lanes) {
  const uint64_t value = uniform_registers[instruction.flags].value(warp);
  write_each_lane(warp, instruction.out[0], lanes, [=](unsigned) { return value; });
}

void read_thread_index(Warp& warp, const Instruction& instruction, Mask lanes) {
  const auto& index = warp.thread_index[instruction.flags];
  write_each_lane(warp, instruction.out[0], lanes, [&](unsigned lane) { return index[lane]; });
}

void read_lane_id(Warp& warp, const Instruction& instruction, Mask lanes) {
  write_each_lane(warp, instruction.out[0], lanes, [](unsigned lane) { return lane; });
}

enum LaneMaskPart : std::uint32_t { lower = 1, own = 2, higher = 4 };

void read_lane_mask(Warp& warp, const Instruction& instruction, Mask lanes) {
  const auto part = [&](LaneMaskPart which, Mask bits) {
    return instruction.flags & which ? bits : 0;
  };
  write_each_lane(warp, instruction.out[0], lanes, [&](unsigned lane) {
    const Mask bit = lane_bits[lane];
    return part(lower, bit - 1) | part(own, bit) | part(higher, ~(bit | (bit - 1)));
  });
}

struct PerLane {
  std::string_view name;
  Execute execute;
  std::uint32_t flags;
};

constexpr auto per_lane_registers = std::to_array<PerLane>({
    {"%tid.x", read_thread_index, 0},
    {"%tid.y", read_thread_index, 1},
    {"%tid.z", read_thread_index, 2},
    {"%laneid", read_lane_id, 0},
    {"%lanemask_eq", read_lane_mask, own},
    {"%lanemask_lt", read_lane_mask, lower},
    {"%lanemask_le", read_lane_mask, lower | own},
    {"%lanemask_gt", read_lane_mask, higher},
    {"%lanemask_ge", read_lane_mask, higher | own},
});

// Each block is a cluster by itself, so the clusters' registers repeat others.
constexpr auto cluster_registers = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"%clusterid.x", "%ctaid.x"},
    {"%clusterid.y", "%ctaid.y"},
    {"%clusterid.z", "%ctaid.z"},
    {"%nclusterid.x", "%nctaid.x"},
    {"%nclusterid.y", "%nctaid.y"},
    {"%nclusterid.z", "%nctaid.z"},
    {"%cluster_ctaid.", "%cluster_ctarank"},
    {"%cluster_nctaid.", "%cluster_nctarank"},
    {"%is_explicit_cluster", "%cluster_ctarank"},
});

}  // namespace

std::optional<Instruction> special_register_read(std::string_view name) {
  for (const auto& [start, same] : cluster_registers) {
    if (name.starts_with(start)) name = same;
  }
  Instruction read{.synthetic = true, .opcode = Opcode::mov};
  const auto* uniform = std::ranges::find(uniform_registers, name, &Uniform::name);
  const auto* per_lane = std::ranges::find(per_lane_registers, name, &PerLane::name);
  if (uniform != uniform_registers.end()) {
    read.execute = read_uniform;
    read.flags = uniform - uniform_registers.begin();
    read.dependence = uniform->dependence;
    read.axis = uniform->axis;
  } else if (per_lane != per_lane_registers.end()) {
    read.execute = per_lane->execute;
    read.flags = per_lane->flags;
    read.dependence = Dependence::thread;
    read.axis = read.execute == read_thread_index ? read.flags : 3;
  } else {
    return std::nullopt;
  }
  return read;
}

}  // namespace emulator
