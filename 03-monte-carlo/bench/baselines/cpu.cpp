// Plain sampling in double, on all the host's cores.
#include <array>
#include <mutex>

#include "common/inputs.hpp"
#include "methods.hpp"
#include "tools/harness/machine.hpp"

namespace {

template <class F>
Estimate sample(F f, std::uint64_t n, std::uint64_t seed) {
  Sums total;
  std::mutex mutex;
  lab::parallel_for(n, [&](std::size_t begin, std::size_t end) {
    Sums sums;
    for (std::size_t i = begin; i < end; ++i) {
      std::array<double, F::dimensions> u{};
      for (int axis = 0; axis < F::dimensions; ++axis) {
        const std::uint64_t bits = lab::random_bits(seed, i * F::dimensions + axis);
        u[axis] = static_cast<double>(bits >> 11) * 0x1p-53;
      }
      sums.add(f(u.data()), f.typical);
    }
    const std::scoped_lock lock(mutex);
    total += sums;
  });
  return estimate_from(total, f.typical, n, double_rounding(n, 1));  // there may be only one core
}

class Cpu : public Method {
 public:
  Estimate integrate(const Problem& problem) override {
    return std::visit(
        [&](auto f) { return sample(on_unit_cube<double>(f, problem), problem.n, problem.seed); },
        problem.integrand);
  }
};

}  // namespace

std::unique_ptr<Method> on_cpu(std::uint64_t /*n*/) { return std::make_unique<Cpu>(); }
