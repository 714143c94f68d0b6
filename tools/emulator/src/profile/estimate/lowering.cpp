#include "profile/estimate/lowering.hpp"

#include <algorithm>
#include <functional>
#include <utility>

namespace emulator::profile {
namespace {

using enum Opcode;
using Route = MemoryEffect::Route;

bool is_long(Type type) { return ptx::size_of(type) == 8; }

Lowered lower_conversion(const Instruction& instruction) {
  const Type to = instruction.type, from = instruction.source_type;
  if (!ptx::is_float(to) && !ptx::is_float(from)) {
    const bool only_renames = !ptx::is_signed(from) || ptx::size_of(to) <= ptx::size_of(from);
    return {Form::logic, only_renames ? 0.0F : 1.0F};
  }
  if (is_long(to) || is_long(from)) return {Form::double_conversion, 1};
  if (to == from && instruction.saturates) return {Form::float_, 0};
  return {!ptx::is_float(to) || to == from ? Form::rounding : Form::logic, 1};
}

Lowered lower_float(const Instruction& instruction) {
  const bool is_double = instruction.type == Type::f64;
  if (instruction.is_one_of({neg, abs})) return {Form::float_, 0};
  if (instruction.is_approximate || instruction.is_one_of({sin, cos, ex2, lg2, tanh, rsqrt})) {
    return {is_double ? Form::special : Form::approximation, 1};
  }
  if (instruction.opcode == div)
    return {is_double ? Form::double_division : Form::float_division, 1};
  if (instruction.opcode == rcp) return {is_double ? Form::double_root : Form::float_reciprocal, 1};
  if (instruction.opcode == sqrt) return {is_double ? Form::double_root : Form::float_root, 1};
  if (is_double && instruction.is_one_of({add, sub, mul, fma, mad, setp, min, max}))
    return {Form::double_, 1};
  if (!instruction.is_one_of({add, sub, mul, fma, mad}))
    return {Form::logic, is_double ? 2.0F : 1.0F};
  return {instruction.type == Type::f32 ? Form::float_ : Form::half, 1};
}

Lowered lower_integer(const Instruction& instruction) {
  const bool is_double_width = is_long(instruction.type);
  if (instruction.is_one_of({div, rem})) {
    return {is_double_width ? Form::long_division : Form::division, 1};
  }
  if (instruction.is_one_of({mul, mad, mul24, mad24, madc, dp4a, dp2a}))
    return {is_double_width ? Form::long_product : Form::product, 1};
  if (instruction.is_one_of({popc, clz, brev, bfind}))
    return {Form::special, is_double_width ? 2.0F : 1.0F};
  return {Form::logic, is_double_width ? 2.0F : 1.0F};
}

// The tensor cores' constant is for 2048 multiply-adds of 16 bits.
Lowered lower_product(const MatrixFlow& product) {
  const float share = product.factor_bits == 64 ? 8 : static_cast<float>(product.factor_bits) / 16;
  return {Form::tensor, static_cast<float>(product.multiply_adds) / 2048 * share};
}

// What an instruction would become by itself. An access has no form: the traffic counts it.
Lowered lower_alone(const Instruction& instruction) {
  // A number among the parameters can be an operand, but a pointer is loaded first.
  if (instruction.reads_parameter()) return {Form::float_, is_long(instruction.type) ? 1.0F : 0.5F};
  if (instruction.synthetic || instruction.memory.route != Route::none) return {};
  if (instruction.matrix != nullptr && instruction.matrix->multiply_adds != 0)
    return lower_product(*instruction.matrix);
  if (instruction.opcode == barrier) return {Form::barrier, 1};
  if (instruction.is_one_of({shfl, match, movmatrix})) return {Form::shuffle, 1};
  if (instruction.is_one_of({vote, redux})) return {Form::vote, 1};
  if (instruction.opcode == bar || instruction.opcode == cvta) return {};
  if (instruction.flow != Flow::next) return {Form::branch, 1};
  if (instruction.opcode == mov) {
    const bool reads_index =
        instruction.dependence == Dependence::thread || instruction.dependence == Dependence::block;
    return {Form::vote, reads_index ? 1.0F : 0.0F};
  }
  if (instruction.opcode == cvt) return lower_conversion(instruction);
  return ptx::is_float(instruction.source_type) && instruction.opcode != selp
             ? lower_float(instruction)
             : lower_integer(instruction);
}

// ptxas does away with a short branch forwards, by putting a guard on each instruction that it
// would skip. So the loads of several bounds tests in a row are in flight together.
bool becomes_guards(const Code& code, const Instruction& branch) {
  constexpr std::uint32_t most_skipped = 16;
  const std::uint32_t next = code.index_of(branch) + 1;
  if (branch.flow != Flow::branch || branch.immediate < next ||
      branch.immediate > next + most_skipped)
    return false;
  const std::span skipped = std::span(code.instructions).subspan(next, branch.immediate - next);
  return std::ranges::all_of(skipped, [&](const Instruction& each) {
    return each.flow == Flow::next || becomes_guards(code, each);
  });
}

class Lowering {
 public:
  explicit Lowering(const Code& code) : code_(code), starts_(block_starts(code)) {
    for (const Instruction& instruction : code.instructions)
      all.push_back(lower_alone(instruction));
    find_uniform_addresses();
    for (const Instruction& instruction : code.instructions) {
      fold_into_readers(instruction);
      if (instruction.flow == Flow::branch && instruction.immediate <= code.index_of(instruction))
        look_at_loop(instruction);
    }
    join_shared_accesses();
    find_phases();
    find_aliases();
  }

  std::vector<Lowered> all;

 private:
  Lowered& of(const Instruction& instruction) { return all[code_.index_of(instruction)]; }

  // A machine instruction has three inputs, and an address has an offset.
  void fold_into_readers(const Instruction& producer) {
    if (producer.out.size() != 1 || producer.guarded || of(producer).count == 0 ||
        code_.only_writer(producer.out[0]) == nullptr)
      return;
    const std::vector<std::uint32_t>& readers = code_.registers[producer.out[0].number].readers;
    const auto all_readers = [&](auto test) {
      return std::ranges::all_of(
          readers, [&](std::uint32_t reader) { return test(code_.instructions[reader]); });
    };
    const auto is_integer_sum = [](const Instruction& each) {
      return each.is_one_of({add, sub}) && !ptx::is_float(each.type);
    };
    const auto is_bitwise = [](const Instruction& each) {
      return each.is_one_of({and_, or_, xor_, not_});
    };
    const bool has_immediate = producer.in.size() == 2 && !producer.in[1].is_register();

    const bool scales =
        (producer.opcode == mul && producer.is_wide) || (producer.opcode == shl && has_immediate);
    if (scales && all_readers(is_integer_sum)) {
      for (const std::uint32_t reader : readers) {
        if (producer.is_wide) all[reader] = {Form::product, 1};
        has_taken_one_[reader] = true;
      }
      of(producer).count = 0;
    } else if (is_integer_sum(producer) && has_immediate &&
               all_readers([&](const Instruction& each) {
                 return each.memory.has_address() && each.in[0].is_same_as(producer.out[0]);
               })) {
      of(producer).count = 0;
    } else if (readers.size() == 1 && !has_taken_one_[code_.index_of(producer)] &&
               !has_taken_one_[readers[0]]) {
      const Instruction& reader = code_.instructions[readers[0]];
      const bool is_product = producer.opcode == mul && of(producer).form == Form::product;
      if (((is_integer_sum(producer) || is_product) && is_integer_sum(reader)) ||
          ((is_bitwise(producer) || producer.opcode == setp) && is_bitwise(reader))) {
        if (is_product) of(reader).form = Form::product;
        of(producer).count = 0;
        has_taken_one_[readers[0]] = true;
      }
    }
  }

  void find_uniform_addresses() {
    std::vector<bool> varies(code_.registers.size());
    const auto is_varying = [&](const Operand& operand) {
      return operand.is_register() && varies[operand.number];
    };
    for (bool grew = true; std::exchange(grew, false);) {
      for (const Instruction& instruction : code_.instructions) {
        const bool is_source = instruction.dependence == Dependence::thread ||
                               instruction.dependence == Dependence::others ||
                               instruction.is_plain(AccessKind::atomic);
        if (!is_source && std::ranges::none_of(instruction.in, is_varying)) continue;
        for (const Operand& out : instruction.out) {
          grew |= !varies[out.number];
          varies[out.number] = true;
        }
      }
    }
    for (const Instruction& instruction : code_.instructions) {
      of(instruction).has_uniform_address =
          instruction.memory.has_address() && !is_varying(instruction.in[0]);
    }
  }

  void look_at_loop(const Instruction& branch) {
    const std::uint32_t first = branch.immediate, last = code_.index_of(branch);
    const auto is_inside = [&](std::uint32_t index) { return index >= first && index <= last; };
    const auto is_invariant = [&](const Operand& operand) {
      return !operand.is_register() ||
             std::ranges::none_of(code_.registers[operand.number].writers, is_inside);
    };
    const std::span body(&code_.instructions[first], last - first + 1);
    for (const Instruction& instruction : body) {
      if (of(instruction).form == Form::division && is_invariant(instruction.in[1]))
        of(instruction).form = Form::division_by_invariant;
    }

    // It is unrolled if it is small and straight, and a counter with a fixed step ends it.
    constexpr std::size_t most_instructions = 40;
    const auto is_counter = [&](const Instruction& each) {
      return each.opcode == add && !ptx::is_float(each.type) &&
             each.in[0].is_same_as(each.out[0]) && is_invariant(each.in[1]);
    };
    const Instruction* test = branch.guarded ? code_.only_writer(branch.guard) : nullptr;
    const bool is_straight =
        std::none_of(starts_.begin() + first + 1, starts_.begin() + last + 1, std::identity{});
    if (!is_straight || body.size() > most_instructions || body.front().starts_rolled_loop ||
        test == nullptr || test->opcode != setp)
      return;
    const bool is_counted = std::ranges::any_of(body, [&](const Instruction& each) {
      return is_counter(each) && !each.in[1].is_register() && each.out[0].is_same_as(test->in[0]) &&
             is_invariant(test->in[1]);
    });
    if (!is_counted) return;
    of(branch).ends_unrolled_loop = true;
    const bool has_store = std::ranges::any_of(body, [](const Instruction& each) {
      return each.memory.may_be_global() && each.memory.kind != AccessKind::load;
    });
    for (const Instruction& each : body) {
      of(each).is_loop_overhead =
          &each == &branch || &each == test || (is_counter(each) && !each.in[1].is_register());
      if (!has_store || each.memory.cache == MemoryEffect::Cache::read_only)
        of(each).loads_together = unroll_factor;
    }
  }

  // Two accesses from one register, at different offsets, are plainly to different places.
  void find_aliases() {
    std::array<const Instruction*, 2> last_stores{};  // to global memory, and to the rest
    for (const Instruction& instruction : code_.instructions) {
      const MemoryEffect& effect = instruction.memory;
      if (of(instruction).starts_block) last_stores = {};
      if (!effect.has_address() || instruction.reads_parameter() ||
          effect.cache == MemoryEffect::Cache::read_only)
        continue;
      const Instruction*& store = last_stores[effect.may_be_global() ? 0 : 1];
      of(instruction).follows_store =
          store != nullptr && (!store->in[0].is_same_as(instruction.in[0]) ||
                               store->immediate == instruction.immediate);
      if (effect.kind != AccessKind::load) store = &instruction;
    }
  }

  void find_phases() {
    std::vector<int> loops_begun(all.size() + 1);
    for (const Instruction& instruction : code_.instructions) {
      if (instruction.flow != Flow::branch || instruction.immediate > code_.index_of(instruction))
        continue;
      ++loops_begun[instruction.immediate];
      --loops_begun[code_.index_of(instruction) + 1];
    }
    const std::vector<bool> starts = block_starts(code_, becomes_guards);
    int depth = 0;
    for (std::size_t i = 0; i < all.size(); ++i) {
      const bool was_outside = std::exchange(depth, depth + loops_begun[i]) == 0;
      all[i].starts_phase = was_outside != (depth == 0);
      all[i].starts_block = starts[i] || code_.instructions[i - 1].opcode == barrier ||
                            code_.instructions[i - 1].flow == Flow::call;
    }
  }

  // The same kind of access, from the same register, with nothing in between that could get in the
  // way.
  void join_shared_accesses() {
    std::vector<const Instruction*> run;
    for (const Instruction& instruction : code_.instructions) {
      const bool is_shared =
          instruction.memory.route == Route::plain && instruction.memory.space == Space::shared;
      if (starts_[code_.index_of(instruction)] || instruction.flow != Flow::next ||
          (is_shared && !run.empty() && run[0]->memory.kind != instruction.memory.kind)) {
        join(std::exchange(run, {}));
      }
      if (is_shared && !instruction.memory.is_strong()) run.push_back(&instruction);
    }
    join(run);
  }

  void join(std::vector<const Instruction*> run) {
    const auto bytes_of = [](const Instruction* each) {
      return ptx::size_of(each->type) *
             (each->out.empty() ? each->in.size() - 1 : each->out.size());
    };
    const auto key = [](const Instruction* each) {
      return std::tuple(each->in[0].constant, each->in[0].number,
                        static_cast<std::int64_t>(each->immediate));
    };
    std::ranges::sort(run, {}, key);
    for (std::size_t first = 0, count = 1; first < run.size(); first += count) {
      const std::size_t bytes = bytes_of(run[first]);
      count = 1;
      while (first + count < run.size() && count * bytes < 16 &&
             run[first + count]->in[0].is_same_as(run[first]->in[0]) &&
             bytes_of(run[first + count]) == bytes &&
             run[first + count]->immediate == run[first]->immediate + count * bytes) {
        ++count;
      }
      count = std::bit_floor(count);
      while (run[first]->immediate % (count * bytes) != 0 && count > 1) count /= 2;
      for (std::size_t i = 0; i < count && count > 1; ++i) {
        of(*run[first + i]).joined_bytes = count * bytes;
        of(*run[first + i]).joined_offset = i * bytes;
      }
    }
  }

  const Code& code_;
  const std::vector<bool> starts_;
  std::vector<bool> has_taken_one_ = std::vector<bool>(code_.instructions.size());
};

}  // namespace

std::vector<Lowered> lower(const Code& code) { return Lowering(code).all; }

}  // namespace emulator::profile
