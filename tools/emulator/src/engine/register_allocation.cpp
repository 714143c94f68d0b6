// PTX gives almost every value a register of its own, and a large kernel has thousands. Most are
// used only inside one basic block. Those share places here, so that a warp's registers stay in
// the host's cache.
#include <array>
#include <utility>

#include "engine/code.hpp"

namespace emulator {
namespace {

void find_lifetimes(Code& code) {
  const std::vector<bool> starts = block_starts(code);
  std::vector<std::uint32_t> block_of(starts.size());
  for (std::size_t i = 1; i < starts.size(); ++i) block_of[i] = block_of[i - 1] + starts[i];
  for (Register& each : code.registers) {
    if (each.writers.empty() || (!each.readers.empty() && each.readers[0] <= each.writers[0])) {
      each.is_read_early = !each.readers.empty();
      continue;
    }
    const std::uint32_t first = each.writers[0];
    const std::uint32_t last =
        std::max(each.writers.back(), each.readers.empty() ? 0 : each.readers.back());
    each.is_temporary = block_of[first] == block_of[last] && !code.instructions[first].guarded;
  }
  for (const std::uint32_t index : code.prologue) {
    for (const Operand& out : code.instructions[index].out) {
      code.registers[out.number].is_temporary = false;
    }
  }
}

class Places {
 public:
  explicit Places(Code& code) : code_(code), is_placed_(code.registers.size()) {}

  void place(Operand& operand) {
    Register& used = code_.registers[operand.number];
    if (!is_placed_[operand.number]) {
      auto& free = free_.at(operand.width);
      const bool reuses = used.is_temporary && !free.empty();
      const Operand taken = reuses ? free.back() : new_place(operand.width);
      if (reuses) free.pop_back();
      used.operand.offset = taken.offset;
      used.operand.place = taken.place;
      is_placed_[operand.number] = true;
    }
    operand.offset = used.operand.offset;
    operand.place = used.operand.place;
  }

  void release(const Operand& operand) {
    auto& free = free_.at(operand.width);
    if (std::ranges::count(free, operand.place, &Operand::place) == 0) free.push_back(operand);
  }

 private:
  static constexpr std::uint32_t cache_line = 64;

  // Predicates are gathered in lines of their own, which keeps the others aligned.
  Operand new_place(std::uint8_t width) {
    Operand made{.offset = code_.register_bytes, .place = code_.place_count++};
    code_.register_bytes += width * warp_size;
    if (width != 0) return made;
    if (next_predicate_ % cache_line == 0) {
      next_predicate_ = code_.register_bytes;
      code_.register_bytes += cache_line;
    }
    made.offset = std::exchange(next_predicate_, next_predicate_ + sizeof(Mask));
    return made;
  }

  Code& code_;
  std::vector<bool> is_placed_;
  std::array<std::vector<Operand>, 9> free_;  // by width
  std::uint32_t next_predicate_ = 0;
};

}  // namespace

void find_register_uses(Code& code) {
  for (Register& each : code.registers) each.writers = each.readers = {};
  for (const Instruction& instruction : code.instructions) {
    for_each_register(instruction, [&](const Operand& operand, bool is_output) {
      Register& used = code.registers[operand.number];
      (is_output ? used.writers : used.readers).push_back(code.index_of(instruction));
    });
  }
}

void allocate_registers(Code& code, bool shares_places) {
  find_lifetimes(code);
  Places places(code);
  const auto place_address = [&](Operand& address) {
    code.registers[address.number].is_read_early = false;  // the frame sets it
    places.place(address);
  };
  for (LocalVariable& local : code.locals) place_address(local.address);
  std::ranges::for_each(code.result_addresses, place_address);
  std::ranges::for_each(code.argument_addresses, place_address);
  for (Register& each : code.registers) {
    each.is_temporary &= shares_places;
    if (each.is_read_early) code.early_reads.push_back(each.operand.number);
  }

  for (Instruction& instruction : code.instructions) {
    const std::uint32_t index = code.index_of(instruction);
    for_each_register(instruction, [&](Operand& operand, bool) { places.place(operand); });
    for_each_register(instruction, [&](const Operand& operand, bool) {
      const Register& used = code.registers[operand.number];
      const bool is_read_later = !used.readers.empty() && used.readers.back() > index;
      if (used.is_temporary && !is_read_later && used.writers.back() <= index)
        places.release(operand);
    });
  }
}

}  // namespace emulator
