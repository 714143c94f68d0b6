// nvcc joins most products to the sums that use them, but leaves some, such as a * b - c, to ptxas.
// A card rounds those only once too, so they are joined here.
#include <optional>

#include "isa/arithmetic/float_modes.hpp"
#include "isa/isa.hpp"

namespace emulator::isa {
namespace {

class Fuser {
 public:
  explicit Fuser(Code& code) : code_(code), starts_(block_starts(code)) {}

  // Returns whether it changed the sum.
  bool fuse(Instruction& sum) const {
    for (std::size_t term = 0; term < 2; ++term) {
      const Instruction* product = code_.only_writer(sum.in[term]);
      if (product == nullptr || !can_join(*product, sum)) continue;
      const Fusion fusion = sum.opcode == Opcode::add ? Fusion::product_plus
                            : term == 0               ? Fusion::product_minus
                                                      : Fusion::minus_product;
      sum.execute = fused(sum.type, settings_of<FloatModes>(sum), fusion);
      sum.in = {product->in[0], product->in[1], sum.in[1 - term]};
      sum.opcode = Opcode::fma;
      return true;
    }
    return false;
  }

 private:
  [[nodiscard]] bool can_join(const Instruction& product, const Instruction& sum) const {
    if (product.opcode != Opcode::mul || !product.may_fuse || product.guarded ||
        product.saturates || product.type != sum.type ||
        settings_of<FloatModes>(product).flushes != settings_of<FloatModes>(sum).flushes) {
      return false;
    }
    // A product that is needed for itself is worked out only once.
    const auto is_sum = [&](std::uint32_t reader) {
      const Instruction& user = code_.instructions[reader];
      return user.may_fuse && user.opcode != Opcode::mul;
    };
    return std::ranges::all_of(code_.registers[product.out[0].number].readers, is_sum) &&
           std::ranges::all_of(product.in,
                               [&](const Operand& factor) { return lasts(factor, product, sum); });
  }

  // Whether a factor still has its value at the sum.
  [[nodiscard]] bool lasts(const Operand& factor, const Instruction& product,
                           const Instruction& sum) const {
    if (!factor.is_register()) return true;
    const std::uint32_t first = code_.index_of(product);
    const std::uint32_t last = code_.index_of(sum);
    if (last < first) return false;
    const std::vector<std::uint32_t>& writers = code_.registers[factor.number].writers;
    const bool is_one_block =
        std::none_of(starts_.begin() + first + 1, starts_.begin() + last + 1, std::identity{});
    if (!is_one_block) return writers.size() == 1 && writers[0] < first;
    return std::ranges::none_of(
        writers, [&](std::uint32_t writer) { return writer >= first && writer < last; });
  }

  const Code& code_;
  std::vector<bool> starts_;
};

}  // namespace

void fuse_products(Code& code) {
  const Fuser fuser(code);
  bool changed = false;
  for (Instruction& sum : code.instructions) {
    if (sum.may_fuse && sum.opcode != Opcode::mul) changed |= fuser.fuse(sum);
  }
  if (changed) find_register_uses(code);
}

}  // namespace emulator::isa
