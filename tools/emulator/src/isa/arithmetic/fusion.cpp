// nvcc joins most products to the sums that use them, but leaves some, such as a * b - c, to ptxas.
// A card rounds those only once too, so they are joined here, by rules that were measured on one
// (tests/instructions/fusion.py):
//
// - All of the product's uses are sums in its own basic block, perhaps after a negation or a move.
// - A sum of two such products joins the one with fewer uses, or else its first. The other is then
//   needed for itself, and joins none of its sums.
#include <map>
#include <optional>

#include "engine/program.hpp"
#include "isa/arithmetic/float_modes.hpp"
#include "isa/isa.hpp"

namespace emulator::isa {
namespace {

struct Use {
  std::size_t sum;  // an index into the instructions
  std::size_t term;
  bool is_negated;
};

class UseFinder {
 public:
  explicit UseFinder(const Code& code) : code_(code), starts_(block_starts(code)) {}

  // None unless the product can join them all.
  [[nodiscard]] std::vector<Use> uses_of(const Instruction& product) const {
    std::vector<Use> uses;
    const bool can_join = product.opcode == Opcode::mul && product.may_fuse && !product.saturates &&
                          add_uses(product, product, false, uses);
    return can_join ? uses : std::vector<Use>{};
  }

 private:
  // The instructions that read a result, if they are all in its block.
  [[nodiscard]] std::optional<std::span<const std::uint32_t>> readers_of(
      const Instruction& writer) const {
    const Register& result = code_.registers[writer.out[0].number];
    const std::uint32_t at = code_.index_of(writer);
    const auto next = std::ranges::upper_bound(result.writers, at);
    const bool is_replaced = next != result.writers.end() && !code_.instructions[*next].guarded;
    if (writer.guarded || result.readers.empty()) return {};
    if (!is_replaced && (result.writers.size() != 1 || result.readers.front() <= at)) return {};
    const std::uint32_t last = is_replaced ? *next : result.readers.back();
    if (std::any_of(starts_.begin() + at + 1, starts_.begin() + last + 1, std::identity{}))
      return {};
    return std::span(std::ranges::upper_bound(result.readers, at),
                     std::ranges::upper_bound(result.readers, last));
  }

  // `holder` gives the product, or passes it on.
  bool add_uses(const Instruction& product, const Instruction& holder, bool is_negated,
                std::vector<Use>& uses) const {
    const auto readers = readers_of(holder);
    return readers && std::ranges::all_of(*readers, [&](std::uint32_t index) {
             const Instruction& reader = code_.instructions[index];
             const bool negates = reader.opcode == Opcode::neg && reader.type == product.type;
             const bool copies = reader.opcode == Opcode::mov && !reader.synthetic &&
                                 reader.in.size() == 1 && reader.out.size() == 1;
             if (negates || copies) return add_uses(product, reader, is_negated != negates, uses);
             if (!can_join(product, reader)) return false;
             uses.push_back({index, reader.in[0].is_same_as(holder.out[0]) ? 0U : 1U, is_negated});
             return true;
           });
  }

  [[nodiscard]] bool can_join(const Instruction& product, const Instruction& sum) const {
    const auto is_overwritten = [&](const Operand& factor) {
      if (!factor.is_register()) return false;
      const std::vector<std::uint32_t>& writers = code_.registers[factor.number].writers;
      const auto next = std::ranges::lower_bound(writers, code_.index_of(product));
      return next != writers.end() && *next < code_.index_of(sum);
    };
    return sum.may_fuse && sum.opcode != Opcode::mul && sum.type == product.type &&
           settings_of<FloatModes>(product).flushes == settings_of<FloatModes>(sum).flushes &&
           !sum.in[0].is_same_as(sum.in[1]) && std::ranges::none_of(product.in, is_overwritten);
  }

  const Code& code_;
  std::vector<bool> starts_;
};

void join(const Instruction& product, const Use& use, Instruction& sum) {
  const bool subtracts = sum.opcode == Opcode::sub;
  sum.execute = fused(sum.type, settings_of<FloatModes>(sum),
                      use.is_negated != (subtracts && use.term == 1), subtracts && use.term == 0);
  sum.in = {product.in[0], product.in[1], sum.in[1 - use.term]};
  sum.opcode = Opcode::fma;
}

}  // namespace

void fuse_products(Code& code) {
  if (!code.function->module->target.fuses_products) return;
  const UseFinder finder(code);
  std::map<std::size_t, std::vector<Use>> uses;                            // by product
  std::map<std::size_t, std::array<std::optional<std::size_t>, 2>> terms;  // by sum, its products
  for (std::size_t product = 0; product < code.instructions.size(); ++product) {
    for (const Use& use : finder.uses_of(code.instructions[product])) {
      uses[product].push_back(use);
      terms[use.sum][use.term] = product;
    }
  }
  for (const auto& [sum, products] : terms) {
    const auto [first, second] = products;
    if (!first || !second || uses[*first].empty() || uses[*second].empty()) continue;
    uses[uses[*second].size() < uses[*first].size() ? *first : *second].clear();
  }
  for (const auto& [product, sums] : uses) {
    for (const Use& use : sums) join(code.instructions[product], use, code.instructions[use.sum]);
  }
  if (!uses.empty()) find_register_uses(code);
}

}  // namespace emulator::isa
