#include "profile/tally.hpp"

#include <utility>

namespace emulator::profile {
namespace {

bool is_double_arithmetic(const Instruction& instruction) {
  const bool only_moves =
      instruction.is_one_of({Opcode::ld, Opcode::ldu, Opcode::st, Opcode::mov, Opcode::selp});
  return !only_moves && instruction.matrix == nullptr &&
         (instruction.type == Type::f64 || instruction.source_type == Type::f64);
}

// As a roofline counts them: a multiply-add is two.
unsigned float_operations_in(const Instruction& instruction) {
  using enum Opcode;
  if (!ptx::is_float(instruction.type)) return 0;
  const unsigned values =
      instruction.type == Type::f16x2 || instruction.type == Type::bf16x2 ? 2 : 1;
  if (instruction.is_one_of({fma, mad})) return 2 * values;
  return instruction.is_one_of({add, sub, mul, div, rcp, sqrt, rsqrt, ex2, lg2, sin, cos, tanh})
             ? values
             : 0;
}

}  // namespace

Tally::Tally(const Reach& reach)
    : first_id_(reach.ids().first), sites_(reach.ids().second - first_id_ + 1) {}

void Tally::add(const Tally& other) {
  threads_that_load += other.threads_that_load;
  threads_that_store += other.threads_that_store;
  // A kernel that calls through pointers may have come to reach more functions.
  const std::uint32_t first_id = std::min(first_id_, other.first_id_);
  sites_.insert(sites_.begin(), std::exchange(first_id_, first_id) - first_id, {});
  sites_.resize(
      std::max<std::size_t>(sites_.size(), other.first_id_ - first_id + other.sites_.size()));
  for (std::size_t i = 0; i < other.sites_.size(); ++i) {
    Site& site = sites_[other.first_id_ - first_id + i];
    for (const auto count : {&Site::warps_that_begin, &Site::lanes_that_begin,
                             &Site::warps_that_end, &Site::lanes_that_end, &Site::guarded_lanes,
                             &Site::guarded_warps, &Site::divided_warps}) {
      site.*count += other.sites_[i].*count;
    }
    if (other.sites_[i].accesses != nullptr) counts_of(site).add(*other.sites_[i].accesses);
  }
}

void Tally::for_each(const Program& program,
                     const std::function<void(const Instruction&, const Counts&)>& visit) const {
  std::uint64_t warps = 0, lanes = 0;
  for (std::uint32_t i = 0; i < sites_.size(); ++i) {
    const Site& site = sites_[i];
    warps += site.warps_that_begin;
    lanes += site.lanes_that_begin;
    const Instruction& instruction = program.instruction(first_id_ + i);
    if ((warps != 0 || site.accesses != nullptr) && !instruction.synthetic) {
      Counts counts = site.accesses != nullptr ? *site.accesses : Counts{};
      const std::uint64_t warps_that_ran = warps - site.guarded_warps,
                          lanes_that_ran = lanes - site.guarded_lanes;
      counts.instructions = warps;
      counts.active_lanes = lanes;
      if (instruction.flow == Flow::branch && instruction.guarded) {
        counts.branches = warps;
        counts.divergent_branches = site.divided_warps;
      }
      if (instruction.opcode == Opcode::barrier) counts.barriers = warps_that_ran;
      if (instruction.opcode == Opcode::shfl) counts.shuffles = warps_that_ran;
      if (is_double_arithmetic(instruction)) counts.double_operations = lanes_that_ran;
      counts.float_operations = lanes_that_ran * float_operations_in(instruction);
      if (instruction.matrix != nullptr)
        counts.tensor_operations = 2 * warps_that_ran * instruction.matrix->multiply_adds;
      visit(instruction, counts);
    }
    warps -= site.warps_that_end;
    lanes -= site.lanes_that_end;
  }
}

}  // namespace emulator::profile
